"""A corpus in a store. Each method opens one state of it, and hands the work to a stage."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any, Literal
from weakref import WeakValueDictionary

from depstore import _lazy
from depstore._checks import checked_choice, listed, whole_number
from depstore._context_names import StoredNames
from depstore._interrupts import interruptible
from depstore._session import Session
from depstore._tables import Table
from depstore._tables.files import FilePath
from depstore._words import Context, Word
from depstore.choices import HIGHEST_TOP, MEASURES
from depstore.errors import DepstoreError, UsageError
from depstore.load._inputs import Where
from depstore.load._sources.files import Paths
from depstore.load._sources.pipelines import Parser
from depstore.phrases._lexicon import Lexicon, WordLike
from depstore.phrases._reader import PhraseLike
from depstore.results import (
    Analysis,
    Bias,
    Candidate,
    Change,
    Completion,
    Concordance,
    Contrasts,
    Document,
    Example,
    Frame,
    Frequency,
    Keyword,
    MatchedPair,
    Member,
    Neighbour,
    Precomputed,
    Prediction,
    Preference,
    RankedSenses,
    Scored,
    SenseCollocate,
    SenseHits,
    SenseShare,
    SharedContexts,
    Sketch,
    Value,
    WordSenses,
    WordShare,
)
from depstore.storage._database import Database
from depstore.storage._snapshot import Snapshots
from depstore.workbench import _collocations, _concordance, _documents, _examples, _frames, _sketches

if TYPE_CHECKING:
    from depstore.compose import Recipe
    from depstore.exchange._matrix import Matrix
    from depstore.exchange._tokens.results import Contextualized, TokenTally
    from depstore.vectors import Senses, Vector
    from depstore.workbench._batches import Scores
    from depstore.workbench._observations import Observations

    Comparable = WordLike | Vector | Senses | PhraseLike
    RecipeLike = str | Recipe | None


class Corpus:
    """Each call sees one consistent state: the latest. Threads may share a corpus; each process needs its own.

    `recipe` is a name or a `Recipe`, and `**options` vary it, as `order="left-to-right"` does.
    """

    def __init__(self, database: Database, name: str) -> None:
        self.name = name
        self.parser: Parser | Literal[False] | None = None
        """A spaCy model's name, a pipeline, or any function from text to a parse. It reads all plain words.

        With None, an installed spaCy model reads the hard sentences. With False, none does.
        """
        self._snapshots = Snapshots(database, name)
        self._names: StoredNames | None = None
        self._concordances: WeakValueDictionary[int, Concordance] = WeakValueDictionary()

    def __repr__(self) -> str:
        return f"<depstore.Corpus {self.name!r}>"

    def __reduce__(self) -> str:
        raise UsageError(
            f"A corpus cannot be sent to another process. There, call depstore.connect(...)[{self.name!r}]."
        )

    # Settings

    @property
    def measure(self) -> str:
        """The association measure that ranks each word's contexts."""
        with self._open() as session:
            return session.snapshot.state.measure

    @property
    def top(self) -> int:
        """R: how many contexts each word keeps."""
        with self._open() as session:
            return session.snapshot.state.top

    @property
    def relations(self) -> dict[str, int]:
        """The corpus's relations, and how many dependencies each has."""
        with self._open() as session:
            return {name: relation.total for name, relation in session.lexicon.relations.items()}

    def reweigh(
        self,
        measure: str | None = None,
        top: int | None = None,
        *,
        memory: int | str | None = None,
        progress: bool | None = None,
    ) -> None:
        """Rank contexts by another measure ("llr", "ppmi", "lmi", "log_dice", "count"), or keep another number."""
        if measure is not None:
            checked_choice("measure", measure, MEASURES)
        top = None if top is None else whole_number("top", top, 1, HIGHEST_TOP)
        self._count_hits()
        with interruptible():
            _lazy.loading.reweigh(self._snapshots.database, self.name, measure, top, memory, progress)

    # Words and their attested partners

    def __contains__(self, word: object) -> bool:
        """Whether a look-up would find the word."""
        return isinstance(word, str | Word) and bool(self.lookup(word))

    def lookup(self, word: WordLike) -> Table[Candidate]:
        """The words that a spelling may mean, the likeliest first; none if it is unknown."""
        with self._open() as session:
            return _collocations.lookup(session, word)

    def lookups(self, words: Iterable[WordLike], *, as_lemmas: bool = False) -> list[Table[Candidate]]:
        """`lookup` for many spellings, in one query. `as_lemmas` reads them as notation does: *found* is not *find*."""
        with self._open() as session:
            return _collocations.lookups(session, listed(words), as_lemmas)

    def vocabulary(self, space: str, *, min_contexts: int = 1) -> Table[Candidate]:
        """The words of a space that have so many distinct contexts, those with the most first."""
        with self._open() as session:
            return _lazy.matrix.vocabulary(session, space, min_contexts)

    def completions(self, prefix: str, topn: int | None = 10) -> Table[Completion]:
        """The commonest words whose lemma begins so, in any letter case."""
        with self._open() as session:
            return _collocations.completions(session, prefix, topn)

    def preferences(
        self, word: WordLike, relation: str, topn: int | None = 10, *, inverse: bool = False, measure: str = "llr"
    ) -> Table[Preference]:
        """A head's dependents in a relation, best first; with `inverse`, a dependent's heads.

        `measure` ranks them: "llr", "log_dice" or "count". The values are those of the view `preferences`.
        """
        with self._open() as session:
            return _collocations.preferences(session, word, relation, topn, inverse, measure)

    def paradigmatic_class(
        self, word: WordLike, relation: str, topn: int | None = None, *, inverse: bool = False, space: str | None = None
    ) -> Table[Member]:
        """The words of one space that are dependents of `word` in a relation; with `inverse`, its heads.

        `space` is by default the one that the relation calls for. `in_top` marks the class of the `paper` recipe.
        """
        with self._open() as session:
            return _collocations.paradigmatic_class(session, word, relation, topn, inverse, space)

    def sketch(
        self,
        word: PhraseLike,
        topn: int | None = 10,
        *,
        measure: str = "log_dice",
        relations: Iterable[str] | None = None,
        min_count: int | None = None,
        all_relations: bool = False,
        sense: int | None = None,
    ) -> Sketch:
        """The `topn` best collocates of a word or a phrase in each relation and direction, the commonest first.

        "down" means that the collocate is the dependent. `measure` is "log_dice", "llr" or "count". Unless `topn` is
        None, it lists 12 relations by default, and `min_count` rises with the word's frequency. `sense` is the number
        of one of the `word_senses`, here and in `examples`, `concordance` and `frames`.
        """
        selection = _sketches.Selection(topn, measure, relations, min_count, all_relations)
        with self._open() as session:
            if sense is not None:
                return _lazy.sense_filters.sketch(session, word, selection, sense)
            return _sketches.sketch(session, word, selection)

    def diff(
        self,
        a: WordLike,
        b: WordLike | None = None,
        topn: int | None = 10,
        *,
        other: Corpus | None = None,
        relations: Iterable[str] | None = None,
        min_count: int | None = None,
        all_relations: bool = False,
    ) -> Contrasts:
        """The collocates that two words share, and those that set them apart. `b` is looked up in `other`, if given.

        Each relation lists the best of both words by logDice, from those that prefer `a` to those that prefer `b`.
        """
        if b is None and other is None:
            raise UsageError("A difference needs a second word, or another corpus to find the same word in.")
        if other is not None and not isinstance(other, Corpus):
            raise UsageError(f"other is a corpus, such as store['news'], not {other!r:.80}.")
        selection = _sketches.Selection(topn, "log_dice", relations, min_count, all_relations)
        with self._open() as ours, nullcontext(ours) if other is None else other._open() as theirs:
            return _sketches.diff((ours, theirs), a, a if b is None else b, selection)

    def keywords(self, other: Corpus, topn: int | None = 10, *, min_count: int = 3) -> Table[Keyword]:
        """The `topn` words, and then dependencies, that most mark this corpus off from another of the same store."""
        if not isinstance(other, Corpus) or other._snapshots.database.url != self._snapshots.database.url:
            raise UsageError(f"other is a corpus of the same store, such as store['news'], not {other!r:.80}.")
        with self._open() as session:
            return _documents.keywords(session, other.name, topn, min_count)

    # Sentences

    def examples(self, phrase: PhraseLike, topn: int | None = 10, *, sense: int | None = None) -> Table[Example]:
        """Sentences for a word, or for each dependency of a phrase, with the best for a dictionary first."""
        with self._open() as session:
            if sense is not None:
                return _lazy.sense_filters.examples(session, phrase, topn, sense)
            return _examples.examples(session, phrase, topn)

    def concordance(
        self,
        phrase: PhraseLike,
        topn: int | None = 20,
        *,
        skip: int = 0,
        where: Where | None = None,
        frame: str | None = None,
        sort: str | None = None,
        seed: int | None = None,
        sense: int | None = None,
    ) -> Concordance:
        """The hits of a word, a dependency or a phrase, in any inflection: `topn` of them, after the first `skip`.

        `where` filters by metadata, as in `{"genre": "news"}`, and `frame` keeps a word's hits in one of its `frames`.
        `sort` is "left", "right" or "keyword". With a `seed` the hits are a random sample, and only that is sorted.
        """
        request = _concordance.Request(topn, skip, where, frame, sort, seed)
        with self._open() as session:
            if sense is not None:
                return _lazy.sense_concordances.concordance(session, phrase, request, sense)
            found = _concordance.concordance(session, phrase, request, self._open)
        self._concordances[id(found)] = found
        return found

    def export_concordance(
        self,
        phrase: PhraseLike,
        path: FilePath,
        topn: int | None = None,
        *,
        skip: int = 0,
        where: Where | None = None,
        frame: str | None = None,
        sort: str | None = None,
        seed: int | None = None,
        sense: int | None = None,
    ) -> int:
        """Stream a `concordance`, by default all of it, to CSV, TSV, JSON, xlsx or Parquet. Returns how many hits."""
        request = _concordance.Request(topn, skip, where, frame, sort, seed)
        with self._open() as session:
            if sense is not None:
                return _lazy.sense_concordances.export(session, phrase, path, request, sense)
            return _concordance.export(session, phrase, path, request)

    def frames(
        self, word: WordLike, topn: int | None = 10, *, having: str | None = None, sense: int | None = None
    ) -> Table[Frame]:
        """A word's valency patterns, the commonest first. `having` keeps those with some slots, such as "iobj obj"."""
        with self._open() as session:
            if sense is not None:
                return _lazy.sense_filters.frames(session, word, topn, having, sense)
            return _frames.frames(session, word, topn, having)

    def documents(self, topn: int | None = None, *, where: Where | None = None) -> Table[Document]:
        """The documents with their sizes and metadata, by source and id."""
        with self._open() as session:
            return _documents.documents(session, topn, where)

    def metadata(self, key: str | None = None, topn: int | None = 10) -> Table[Value]:
        """The `topn` values that cover most text, for one key of the metadata or for each."""
        with self._open() as session:
            return _documents.metadata(session, key, topn)

    def frequencies(
        self, phrase: PhraseLike, key: str, topn: int | None = None, *, where: Where | None = None
    ) -> Table[Frequency]:
        """How often a word or phrase occurs for each value of a key, or each "source" or "document", densest first."""
        with self._open() as session:
            return _documents.frequencies(session, phrase, key, topn, where)

    def analysis(self, phrase: PhraseLike) -> Analysis:
        """A phrase's words and dependencies, without composing it. In notation too, an unknown word is no error."""
        (found,) = self.analyses([phrase])
        if found.error:
            raise found.error
        return found

    def analyses(self, phrases: Iterable[PhraseLike]) -> list[Analysis]:
        """`analysis` for many phrases. One that cannot be read has an `error`."""
        with self._open() as session:
            return _lazy.analyses.analyses(session, listed(phrases))

    def paired_analyses(self, pairs: Iterable[Sequence[PhraseLike]]) -> list[tuple[Analysis, Analysis]]:
        """The same as `similarities` reads them: a lone word takes the space of its partner, if its spelling can."""
        with self._open() as session:
            return _lazy.analyses.paired_analyses(session, listed(pairs))

    # The senses that the corpus shows

    def word_senses(self, word: WordLike, topn: int | None = 5) -> WordSenses:
        """A word's senses, the commonest first, each with `topn` neighbours, collocates and frames, and examples."""
        with self._open() as session:
            return _lazy.sense_entries.word_senses(session, word, topn)

    def disambiguate(self, phrase: PhraseLike, word: Any) -> RankedSenses:
        """The `word_senses` of one word of a phrase, best first. `word` is a lemma, or in a parse a token's number."""
        with self._open() as session:
            return _lazy.sense_entries.disambiguate(session, phrase, word)

    def sense_sketch(
        self,
        word: WordLike,
        topn: int | None = 10,
        *,
        measure: str = "log_dice",
        relations: Iterable[str] | None = None,
        min_count: int | None = None,
        all_relations: bool = False,
    ) -> Table[SenseCollocate]:
        """The `sketch` of each of a word's senses, in one table."""
        selection = _sketches.Selection(topn, measure, relations, min_count, all_relations)
        with self._open() as session:
            return _lazy.sense_filters.sense_sketch(session, word, selection)

    def sense_concordance(
        self,
        word: WordLike,
        topn: int | None = 5,
        *,
        where: Where | None = None,
        sort: str | None = None,
        seed: int | None = None,
    ) -> SenseHits:
        """The `concordance` of each of a word's senses, in one table: `topn` hits of each."""
        request = _concordance.Request(topn, 0, where, None, sort, seed)
        with self._open() as session:
            return _lazy.sense_concordances.sense_concordance(session, word, request)

    def sense_shares(
        self, word: WordLike, key: str | None = None, topn: int | None = None, *, other: Corpus | None = None
    ) -> Table[SenseShare]:
        """How a word's hits divide among its senses: for the `topn` values of a key with most hits, or in two corpora.

        This corpus's senses keep their numbers, and any that are new in the `other` come after them.
        """
        with self._open() as session:
            if key is not None and other is None:
                return _lazy.sense_shares.by_key(session, word, key, topn)
            if key is not None or other is None:
                raise UsageError("Shares are compared across a key of the metadata, or with another corpus. Give one.")
            if not isinstance(other, Corpus):
                raise UsageError(f"other is a corpus, such as store['news'], not {other!r:.80}.")
            with other._open() as theirs:
                return _lazy.sense_shares.by_corpus(session, theirs, word)

    # Vectors and senses

    def __getitem__(self, word: WordLike) -> Vector:
        """A word's `vector`."""
        return self.vector(word)

    __iter__ = None  # or Python would iterate by asking for the words 0, 1, 2...

    def vector(
        self, word: WordLike | Vector | Any, *, space: str | None = None, recipe: RecipeLike = None, **options: Any
    ) -> Vector:
        """A word's direct vector: its top R contexts with their weights, or as a recipe weighs them.

        It also makes a vector of this corpus from a SciPy row, or from another corpus's vector. `space` is needed
        only where the spelling, or the row's width, leaves it open.
        """
        with self._open() as session:
            return _lazy.composing.direct_vector(session, word, space, options | {"recipe": recipe})

    def vectors(self, words: Iterable[WordLike], *, recipe: RecipeLike = None, **options: Any) -> list[Vector]:
        """`vector` for many words, in a few queries."""
        with self._open() as session:
            return _lazy.composing.direct_vectors(session, words, options | {"recipe": recipe})

    def observe(
        self, paths: Paths, kinds: Iterable[tuple[str, str, str]], *, encoding: str = "utf-8"
    ) -> list[Observations]:
        """Count the contexts of whole composites in CoNLL-U files, under the corpus's rules. Nothing is stored.

        A kind is a relation and the tags of its head and dependent, such as `("amod", "NOUN", "ADJ")`.
        """
        with interruptible():
            return _lazy.observations.observe(self._open, paths, kinds, encoding)

    def indirect_vector(
        self,
        word: WordLike,
        relation: str,
        other: WordLike,
        *,
        inverse: bool = False,
        recipe: RecipeLike = None,
        **options: Any,
    ) -> Vector:
        """What `word` expects of `other`, its dependent in a relation; with `inverse`, of `other` as its head."""
        with self._open() as session:
            return _lazy.composing.indirect_vector(
                session, word, relation, other, inverse, options | {"recipe": recipe}
            )

    def compose(
        self,
        phrase: PhraseLike,
        *,
        recipe: RecipeLike = None,
        start: Mapping[Any, Vector] | None = None,
        **options: Any,
    ) -> Senses:
        """One contextualized vector for each content word of a phrase.

        `start` lets words begin from earlier senses, as for coreference: `{"it": senses["cat"]}`.
        """
        with self._open() as session:
            return _lazy.composing.compose(session, phrase, start, options | {"recipe": recipe})

    def compositions(self, phrases: Iterable[PhraseLike], *, recipe: RecipeLike = None, **options: Any) -> list[Senses]:
        """`compose` for many phrases, several times as fast. One that cannot be read has no senses, and an `error`."""
        with self._open() as session:
            return _lazy.composing.compositions(session, phrases, options | {"recipe": recipe})

    def explain_sense(self, sense: Vector, topn: int | None = 10) -> Table[Change]:
        """The contexts that a composed sense gained and lost most, and the class members that brought the gains."""
        with self._open() as session:
            return _lazy.explanations.changes(session, sense, topn)

    # Running text

    def contextualize(
        self,
        source: Paths | Iterable[PhraseLike] | None = None,
        *,
        word: WordLike | None = None,
        topn: int | None = None,
        space: str | None = None,
        dimensions: int | None = None,
        encoding: str = "utf-8",
        skip_bad: bool = False,
        tag_senses: bool = False,
        columns: str | Sequence[str] | None = None,
        recipe: RecipeLike = None,
        **options: Any,
    ) -> Contextualized:
        """The sense of every content token of files or sentences: a table of tokens, and a matrix for each space.

        `word` or `space` keeps only its tokens. With no source, `word` takes its hits in the corpus: all, or `topn`.
        The matrices are sparse, unless `dimensions` asks for dense ones. `tag_senses` gives each token the number of
        its sense among the `word_senses`.
        """
        options["recipe"] = recipe
        request = _lazy.tokens.Request(
            source, word, topn, space, dimensions, encoding, skip_bad, self.parser or None, options, tag_senses, columns
        )
        with self._open() as session:
            return _lazy.tokens.whole(session, request)

    def contextualize_batches(
        self,
        source: Paths | Iterable[PhraseLike] | None = None,
        *,
        word: WordLike | None = None,
        topn: int | None = None,
        space: str | None = None,
        dimensions: int | None = None,
        encoding: str = "utf-8",
        skip_bad: bool = False,
        tag_senses: bool = False,
        columns: str | Sequence[str] | None = None,
        recipe: RecipeLike = None,
        **options: Any,
    ) -> Iterator[Contextualized]:
        """The same in bounded memory, a few thousand tokens at a time. All batches see one state of the corpus."""
        options["recipe"] = recipe
        request = _lazy.tokens.Request(
            source, word, topn, space, dimensions, encoding, skip_bad, self.parser or None, options, tag_senses, columns
        )
        with self._open() as session:
            yield from _lazy.tokens.batches(session, request)

    def export_senses(
        self,
        path: FilePath,
        source: Paths | Iterable[PhraseLike] | None = None,
        *,
        word: WordLike | None = None,
        topn: int | None = None,
        space: str | None = None,
        dimensions: int | None = None,
        neighbours: int | None = None,
        encoding: str = "utf-8",
        skip_bad: bool = False,
        tag_senses: bool = False,
        columns: str | Sequence[str] | None = None,
        recipe: RecipeLike = None,
        **options: Any,
    ) -> TokenTally:
        """Stream the same to a .npz or .parquet file; or to .conllu, with each word's `neighbours` (5) in MISC."""
        options["recipe"] = recipe
        request = _lazy.tokens.Request(
            source, word, topn, space, dimensions, encoding, skip_bad, self.parser or None, options, tag_senses, columns
        )
        with self._open() as session:
            return _lazy.token_files.export(session, request, path, neighbours)

    # Similarity

    def similarity(self, a: Comparable, b: Comparable, *, recipe: RecipeLike = None, **options: Any) -> float:
        """From 0 to 1, for words, senses or phrases; NaN if a vector is empty. Senses bring their own recipe."""
        with self._open() as session:
            return _lazy.similarity.compared(session, a, b, options | {"recipe": recipe})[2].score

    def similarities(
        self, pairs: Iterable[tuple[Comparable, Comparable]], *, recipe: RecipeLike = None, **options: Any
    ) -> Scores:
        """`similarity` for many pairs. One that cannot be compared is NaN, and the result's `errors` say why."""
        with self._open() as session:
            return _lazy.similarity.similarities(session, pairs, options | {"recipe": recipe})

    def explain_similarity(
        self, a: Comparable, b: Comparable, topn: int | None = 10, *, recipe: RecipeLike = None, **options: Any
    ) -> SharedContexts:
        """For each two senses that a similarity compares, the shared contexts and their parts of the cosine."""
        with self._open() as session:
            return _lazy.explanations.shared(session, a, b, topn, options | {"recipe": recipe})

    def most_similar(
        self, item: Comparable, topn: int | None = 10, *, recipe: RecipeLike = None, **options: Any
    ) -> Table[Scored]:
        """The words nearest to a word, a vector, a SciPy row or a phrase's head, best first and without its own."""
        with self._open() as session:
            return _lazy.similarity.most_similar(session, item, topn, options | {"recipe": recipe})

    def thesaurus(
        self, word: WordLike, topn: int | None = 10, *, contexts: int = 3, recipe: RecipeLike = None, **options: Any
    ) -> Table[Neighbour]:
        """A word's nearest words, each with the shared contexts that add most to its score."""
        with self._open() as session:
            return _lazy.thesaurus.thesaurus(session, word, topn, contexts, options | {"recipe": recipe})

    def substitutes(
        self,
        phrase: PhraseLike,
        word: Any,
        topn: int | None = 10,
        *,
        candidates: Iterable[WordLike] | None = None,
        recipe: RecipeLike = None,
        **options: Any,
    ) -> Table[Scored]:
        """The words that could best replace one word of a phrase. Of `candidates` all are ranked, unknown ones last."""
        with self._open() as session:
            return _lazy.substitutes.substitutes(session, phrase, word, topn, candidates, options | {"recipe": recipe})

    # Events. These rest on counts and factors, and give the same under every recipe.

    def plausibility(self, phrase: PhraseLike, *, recipe: RecipeLike = None, **options: Any) -> float:
        """From 0 to 1: how well the words of a phrase suit each other, whether or not the corpus has it."""
        with self._open() as session:
            return _lazy.plausibility.plausibility(session, phrase, options | {"recipe": recipe})

    def plausibilities(self, phrases: Iterable[PhraseLike], *, recipe: RecipeLike = None, **options: Any) -> Scores:
        """`plausibility` for many phrases. One that cannot be read is NaN, and the result's `errors` say why."""
        with self._open() as session:
            return _lazy.plausibility.plausibilities(session, phrases, options | {"recipe": recipe})

    def predict(
        self,
        phrase: PhraseLike,
        relation: str,
        topn: int | None = 10,
        *,
        head: Any = None,
        recipe: RecipeLike = None,
        **options: Any,
    ) -> Prediction:
        """The likeliest next dependents, with their probabilities, of an unfinished phrase's head or of `head`.

        `relation` may also be a role, such as "instrument". The result has the slot's `entropy`.
        """
        with self._open() as session:
            return _lazy.predicting.predict(session, phrase, relation, head, topn, options | {"recipe": recipe})

    def surprisal(self, phrase: PhraseLike, word: Any = None) -> float:
        """In bits: that of a word (by default the last dependent) in its slot, given the dependencies before it."""
        with self._open() as session:
            return _lazy.predicting.surprisal(session, phrase, word)

    def surprisals(self, phrases: Iterable[PhraseLike], words: Iterable[Any] | None = None) -> Scores:
        """`surprisal` for many phrases. One that cannot be read is NaN, and the result's `errors` say why."""
        with self._open() as session:
            return _lazy.predicting.surprisals(session, phrases, words)

    def verb_biases(self, verbs: Iterable[WordLike]) -> Table[Bias]:
        """How often each verb is transitive, takes a clause, takes two objects, and is passive."""
        with self._open() as session:
            return _lazy.biases.verb_biases(session, [verbs] if isinstance(verbs, str | Word) else listed(verbs))

    def matched_fillers(self, phrase: PhraseLike, role: str, topn: int = 10, *, head: Any = None) -> Table[MatchedPair]:
        """For a role of a verb or an unfinished phrase: fillers of high and low fit, paired by frequency and length."""
        with self._open() as session:
            return _lazy.matching.matched_fillers(session, phrase, role, head, topn)

    def compositionality(self, phrase: PhraseLike, *, recipe: RecipeLike = None, **options: Any) -> float:
        """From 0 to 1: high if a pair keeps its words' company (*stone tower*), low for an idiom (*ivory tower*)."""
        with self._open() as session:
            return _lazy.plausibility.compositionality(session, phrase, options | {"recipe": recipe})

    def compositionalities(self, phrases: Iterable[PhraseLike], *, recipe: RecipeLike = None, **options: Any) -> Scores:
        """`compositionality` for many phrases. One that cannot be read is NaN, and the result's `errors` say why."""
        with self._open() as session:
            return _lazy.plausibility.compositionalities(session, phrases, options | {"recipe": recipe})

    def explain_compositionality(self, phrase: PhraseLike) -> Table[WordShare]:
        """How literal each word of a pair is, and its share of the pair's compositionality."""
        with self._open() as session:
            return _lazy.plausibility.explain_compositionality(session, phrase)

    def thematic_fit(
        self,
        source: FilePath,
        target: FilePath | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        encoding: str = "utf-8",
        recipe: RecipeLike = None,
        **options: Any,
    ) -> Table[tuple[Any, ...]]:
        """Score a CSV, TSV or xlsx file of stimuli, and return its rows with the new columns on their right.

        `target` gets a copy of the file with those columns added. The file has columns for a verb and its roles, or
        one for a phrase; `columns` names those with other headings, as in `{"object": "noun", "prep_from": "origin"}`.
        The result's `title` says which columns were read as what.
        """
        with self._open() as session:
            options["recipe"] = recipe
            return _lazy.thematic.thematic_fit(session, source, target, columns or {}, encoding, options)

    # Taking counts and vectors elsewhere

    def columns(self, space: str) -> list[Context]:
        """All the contexts of a space ("noun", "verb", "adjective" or "adverb"), sorted.

        They name the columns of its `matrix` and of each of its vectors' `to_scipy()`, until the corpus changes.
        """
        with self._open() as session:
            return _lazy.matrix.column_names(session, space)

    def matrix(self, space: str, *, min_contexts: int = 1, recipe: RecipeLike = None, **options: Any) -> Matrix:
        """The direct vectors of a space, as `vector` gives them, in a SciPy matrix with its rows' and columns' names.

        `min_contexts` leaves out the words with fewer distinct contexts.
        """
        with self._open() as session:
            return _lazy.matrix.read_matrix(session, space, min_contexts, options | {"recipe": recipe})

    def export_counts(self, path: FilePath, format: str | None = None) -> int:
        """Write every dependency to a TSV, CSV or Parquet file that `Store.import_counts` reads. Returns how many.

        The name's ending gives the format, unless `format` does.
        """
        with self._open() as session:
            return _lazy.count_files.export_counts(session.snapshot, path, format)

    def export_vectors(
        self,
        path: FilePath,
        space: str = "noun",
        format: str | None = None,
        *,
        dimensions: int | None = None,
        min_contexts: int = 1,
        seed: int = 0,
        recipe: RecipeLike = None,
        **options: Any,
    ) -> list[str]:
        """Write the `matrix` of a space, and return the names of the files.

        `format` is "npz" (SciPy's), "dissect" (.sm, .rows and .cols) or "word2vec" (text, as gensim reads it); by
        default the ending decides: .npz, .sm, or .vec or .txt. word2vec's vectors are reduced to `dimensions` (300)
        by a truncated SVD, whose random start is `seed`.
        """
        write = _lazy.vector_files.writer(path, space, format, dimensions, seed)
        return write(self.matrix(space, min_contexts=min_contexts, recipe=recipe, **options))

    def export_thesaurus(
        self, path: FilePath, topn: int | None = 10, *, recipe: RecipeLike = None, **options: Any
    ) -> int:
        """Write the nearest words of every word that can be a neighbour itself, and return how many words that is.

        The path's extension gives the format: CSV, TSV, JSON, xlsx or Parquet.
        """
        with self._open() as session:
            return _lazy.thesaurus.export(session, path, topn, options | {"recipe": recipe})

    def precompute(self, topn: int = 10, *, words: int | None = 2000, progress: bool | None = None) -> Precomputed:
        """Fill the SQL views `thesaurus`, `word_senses` and `sense_collocates`, until the corpus next changes.

        They get `topn` neighbours and collocates each, and the senses of so many of the commonest `words`.
        """
        with interruptible():
            return _lazy.precomputing.precompute(self._snapshots.database, self.name, self._open, topn, words, progress)

    @contextmanager
    def _open(self) -> Iterator[Session]:
        with interruptible(), self._snapshots.open() as snapshot:
            names = self._names
            if names is None or names.corpus != snapshot.state.id:
                names = self._names = StoredNames(self._snapshots, snapshot.state.id)
            yield Session(Lexicon(snapshot), names, self.parser)

    def _detach_results(self) -> None:
        """Let the vectors and concordances that users hold outlive the store, or the corpus."""
        self._count_hits()
        if self._names:
            self._names.detach()

    def _count_hits(self) -> None:
        """Count the totals of the concordances that users hold, while their state of the corpus can still be read."""
        for reference in self._concordances.valuerefs():
            if (concordance := reference()) is not None:
                with suppress(DepstoreError):  # it then says so itself, when it is asked
                    _ = concordance.total
