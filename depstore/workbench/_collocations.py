"""A corpus's methods for words and their attested partners."""

from typing import NamedTuple

from depstore._checks import checked_choice, checked_count
from depstore._ids import DOWN, UP
from depstore._session import CorpusBase
from depstore._tables import Table
from depstore._words import DIRECTIONS, SPACE_OF, SPACES, Context, Word
from depstore.phrases._lexicon import WordLike, as_term, tags_for

RANKINGS = ("llr", "log_dice", "count")


class Preference(NamedTuple):
    word: Word
    count: int  # type: ignore[assignment]
    llr: float
    log_dice: float


class Member(NamedTuple):
    word: Word
    count: int  # type: ignore[assignment]
    weight: float
    in_top: bool


class Candidate(NamedTuple):
    word: Word
    count: int  # type: ignore[assignment]
    contexts: int


class Collocations(CorpusBase):
    def __contains__(self, word: object) -> bool:
        """Whether a look-up would find the word."""
        return isinstance(word, str | Word) and bool(self.lookup(word))

    def lookup(self, word: WordLike) -> Table[Candidate]:
        """The words that a spelling may mean, the likeliest first; none if it is unknown."""
        with self._session() as session:
            entries = session.lexicon.candidates(as_term(word))
        return Table((Candidate(entry.word, entry.tokens, entry.contexts) for entry in entries), Candidate._fields)

    def preferences(
        self, word: WordLike, relation: str, topn: int | None = 10, *, inverse: bool = False, measure: str = "llr"
    ) -> Table[Preference]:
        """A head's dependents in a relation, best first; with `inverse`, a dependent's heads.

        `measure` ranks them: "llr", "log_dice" or "count". The values are those of the view `preferences`.
        """
        order = {"by": checked_choice("measure", measure, RANKINGS), "limit": checked_count(topn)}
        with self._session() as session:
            relation = session.lexicon.relation(relation)
            found, note = session.lexicon.explained(word, [tags_for((relation, UP if inverse else DOWN))])
            name = "inverse_preferences" if inverse else "preferences"
            rows = session.snapshot.rows(name, relation=relation, **found.word._asdict(), **order)
        title = f"{relation}(_, {found.word})" if inverse else f"{relation}({found.word}, _)"
        return Table(
            (Preference(Word(lemma, pos), *rest) for lemma, pos, *rest in rows), Preference._fields, title + note
        )

    def paradigmatic_class(
        self, word: WordLike, relation: str, topn: int | None = None, *, inverse: bool = False, space: str | None = None
    ) -> Table[Member]:
        """The words of one space that are dependents of `word` in a relation; with `inverse`, its heads.

        `space` is by default the one that the relation calls for. `in_top` marks the class of the `paper` recipe.
        """
        own, theirs = (UP, DOWN) if inverse else (DOWN, UP)
        with self._session() as session:
            relation = session.lexicon.relation(relation)
            found, note = session.lexicon.explained(word, [tags_for((relation, own))])
            usual = next((SPACE_OF[tag] for tag in tags_for((relation, theirs))), found.space_name)
            context = {"relation": relation, "direction": DIRECTIONS[theirs], **found.word._asdict()}
            space = checked_choice("space", usual if space is None else space, SPACES)
            rows = session.snapshot.rows("paradigmatic_class", space=space, **context, limit=checked_count(topn))
        title = f"The {space}s in {Context(relation, DIRECTIONS[theirs], found.word)}{note}"
        return Table((Member(Word(lemma, pos), *rest) for lemma, pos, *rest in rows), Member._fields, title)
