"""A corpus in a store. Its methods come from one module for each group."""

from depstore.api.collocations import Collocations
from depstore.api.composing import Composing
from depstore.api.exports.methods import Exporting
from depstore.api.workbench.methods import Workbench
from depstore.checks import checked_choice, whole_number
from depstore.storage import catalog

_HIGHEST_TOP = 1_000_000


class Corpus(Collocations, Composing, Exporting, Workbench):
    """Each call sees one consistent state: the latest. Threads may share a corpus; each process needs its own."""

    def __repr__(self) -> str:
        return f"<depstore.Corpus {self.name!r}>"

    @property
    def measure(self) -> str:
        """The association measure that ranks each word's contexts."""
        with self._session() as session:
            return session.snapshot.state.measure

    @property
    def top(self) -> int:
        """R: how many contexts each word keeps."""
        with self._session() as session:
            return session.snapshot.state.top

    def reweigh(
        self,
        measure: str | None = None,
        top: int | None = None,
        *,
        memory: int | str | None = None,
        progress: bool | None = None,
    ) -> None:
        """Rank contexts by another measure ("llr", "ppmi", "lmi", "log_dice", "count"), or keep another number."""
        from depstore.api.loading.load import reweigh

        if measure is not None:
            checked_choice("measure", measure, catalog.MEASURES)
        top = None if top is None else whole_number("top", top, 1, _HIGHEST_TOP)
        reweigh(self._snapshots.database, self.name, measure, top, memory, progress)
