"""A corpus in a store. Its methods come from one module for each group."""

from depstore._checks import checked_choice, whole_number
from depstore.exchange._methods import Exporting
from depstore.storage import _catalog
from depstore.workbench._collocations import Collocations
from depstore.workbench._composing import Composing
from depstore.workbench._methods import Workbench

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
        from depstore.load._loading import reweigh

        if measure is not None:
            checked_choice("measure", measure, _catalog.MEASURES)
        top = None if top is None else whole_number("top", top, 1, _HIGHEST_TOP)
        reweigh(self._snapshots.database, self.name, measure, top, memory, progress)
