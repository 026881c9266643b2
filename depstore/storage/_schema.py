"""The tables. Users read the views in `sql/`; these hold ids.

Each load writes a new generation of a corpus: fresh partitions, numbered by `part`, that the corpus's row then
points to. Readers therefore see one generation whole, and never wait.
"""

from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Sequence,
    SmallInteger,
    Table,
    Text,
    false,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

SCHEMA = "depstore"
metadata = MetaData(schema=SCHEMA)
generations = Sequence("generations", metadata=metadata, data_type=Integer)


def _column(
    name: str,
    kind: Any,
    *constraints: Any,
    distinct: float | None = None,
    nullable: bool = False,
    is_bulky: bool = False,
    **options: Any,
) -> Column[Any]:
    """`distinct` is the planner's n_distinct, which sampling gets wrong for Zipfian data. Below 0 it is a share.

    Text that `is_bulky` is stored uncompressed, as arrays and bytes are.
    """
    return Column(
        name, kind, *constraints, info={"distinct": distinct, "is_bulky": is_bulky}, nullable=nullable, **options
    )


def _partitioned(name: str, *items: Any) -> Table:
    return Table(name, metadata, _column("part", Integer), *items, postgresql_partition_by="LIST (part)")


def _corpus_key() -> Column[Any]:
    return _column("corpus", Integer, ForeignKey("stored_corpora.id", ondelete="CASCADE"), primary_key=True)


corpora = Table(
    "stored_corpora",
    metadata,
    _column("id", Integer, primary_key=True, autoincrement=False),  # its first generation
    _column("name", Text, unique=True),
    _column("generation", Integer),  # the part of its words, forms, contexts, vectors and factors
    _column("dependency_part", Integer),  # small additions change it in place, so it may be older
    _column("measure", Text),
    _column("top", Integer),
    _column("rules", Text),
    _column("language", Text, nullable=True),
    _column("examples", Boolean),
    _column("words", BigInteger),
    _column("dependencies", BigInteger),
    _column("space_totals", ARRAY(BigInteger)),
    _column("sentence_part", Integer, nullable=True),  # the part of its originals, sentences, passages and occurrences
    _column("excerpt_part", Integer, nullable=True),  # the part of its examples and excerpts
    _column("function_words", Text, nullable=True),  # JSON, as is its grammar: see load/_grammar/model.py
    _column("grammar", Text, nullable=True),
)

sources = Table(
    "stored_sources",
    metadata,
    _corpus_key(),
    _column("id", Integer, primary_key=True),
    _column("name", Text),
    _column("is_stream", Boolean),
    _column("digest", Text),
    _column("scheme", Text),
    _column("language", Text),
    _column("sentences", BigInteger),
    _column("tokens", BigInteger),
    _column("skipped", BigInteger),
    _column("loaded", DateTime(timezone=True), server_default=func.now()),
    _column("has_sentences", Boolean, server_default=false()),
    _column("fingerprints", LargeBinary, nullable=True),  # 8 bytes for each sentence that counts
    _column("spare_fingerprints", LargeBinary, nullable=True),  # and for each that was left out
    _column("labels", JSONB, nullable=True),  # for what the file gains later; its passages have them too
)

relations = Table(
    "stored_relations",
    metadata,
    _corpus_key(),
    _column("id", Integer, primary_key=True),
    _column("name", Text),
    _column("total", BigInteger),
    Index("stored_relations_name", "name", postgresql_using="hash"),  # a filter on a view's relation
)

words = _partitioned(
    "stored_words",
    _column("id", Integer, distinct=-1),
    _column("count", BigInteger),
    _column("total", BigInteger),  # the sum of its cells
    _column("contexts", Integer),
    _column("spelling", Integer, distinct=-0.8),  # a checksum of the folded lemma
    _column("space", SmallInteger),
    _column("inflected", Boolean),  # whether it has a form other than its lemma
    _column("pos", Text),
    _column("lemma", Text, distinct=-0.9),
    Index("stored_words_id", "id"),  # from ids back to text
    Index("stored_words_lemma", "lemma", postgresql_using="hash"),  # filters in SQL; a B-tree refuses long lemmas
    Index("stored_words_spelling", "spelling"),  # look-ups that forgive letter case
)

forms = _partitioned(
    "stored_forms",
    _column("word", Integer),
    _column("count", BigInteger),
    _column("spelling", Integer, distinct=-0.7),
    _column("form", Text),
    Index("stored_forms_spelling", "spelling"),  # from an inflected form to its lemmas
)

dependencies = _partitioned(
    "stored_dependencies",
    _column("head", Integer, distinct=-0.02),
    _column("relation", Integer, distinct=5),  # a word is in few of the many relations
    _column("dependent", Integer, distinct=-0.02),
    _column("count", BigInteger),
    _column("transitive", BigInteger),
    _column("commonest", Integer, nullable=True),  # a hit with the commonest wording, from 0; NULL is the first
    _column("hits", LargeBinary, nullable=True),  # 16 bytes each: see HIT in load/_merging/dependencies.py
    Index("stored_dependencies_head", "head", "relation", "dependent"),  # preferences, and single counts
    Index("stored_dependencies_dependent", "dependent", "relation"),  # inverse preferences
    # The commonest partners first: see sql/partners.sql.
    Index("stored_dependencies_common_head", "head", "relation", "count", postgresql_where=text("count >= 4")),
    Index(
        "stored_dependencies_common_dependent", "dependent", "relation", "count", postgresql_where=text("count >= 4")
    ),
)

contexts = _partitioned(
    "stored_contexts",
    _column("id", BigInteger, distinct=-1),  # see depstore.context_id in sql/measures.sql
    _column("total", BigInteger),
    _column("relation_total", BigInteger),  # the same over all four spaces
    _column("members", ARRAY(Integer), nullable=True),  # a class's best members; small classes are read live
    _column("weights", ARRAY(Double), nullable=True),
    Index("stored_contexts_id", "id"),  # the totals behind every measure
)

vectors = _partitioned(
    "stored_vectors",
    _column("word", Integer, distinct=-1),
    _column("contexts", ARRAY(BigInteger)),  # best first
    _column("weights", ARRAY(Double)),
    _column("details", LargeBinary),  # see DETAIL in _ids.py
    Index("stored_vectors_word", "word"),  # top_contexts, and all composition
)

holders = _partitioned(
    "stored_holders",
    _column("first", BigInteger, distinct=-1),
    _column("contexts", LargeBinary, nullable=True),  # see storage/_holders.py
    _column("holders", LargeBinary, nullable=True),
    Index("stored_holders_first", "first"),  # the first searches for neighbours
)

factors = _partitioned(
    "stored_factors",
    _column("kind", SmallInteger),
    _column("number", SmallInteger),
    _column("data", LargeBinary, nullable=True),  # see "The factors" in docs/architecture.md
    Index("stored_factors_kind", "kind", "number"),  # the factors of some words
)

# What `precompute` stores. A row counts only while its generation is the corpus's.

neighbours = Table(
    "stored_neighbours",
    metadata,
    _corpus_key(),
    _column("generation", Integer),
    _column("word", Integer, primary_key=True),
    _column("neighbours", ARRAY(Integer)),  # best first
    _column("scores", ARRAY(Double)),
)

senses = Table(
    "stored_senses",
    metadata,
    _corpus_key(),
    _column("generation", Integer),
    _column("word", Integer, primary_key=True),
    _column("sense", Integer, primary_key=True),
    _column("share", Double),
    _column("count", BigInteger),
    _column("neighbours", ARRAY(Text)),
    _column("collocates", JSONB),  # each is a list: relation, direction, lemma and tag
    _column("frames", ARRAY(Text)),
    _column("examples", ARRAY(Text)),
    _column("shown_by", Text, nullable=True),  # NULL stands for the word itself
)

# The sentences, which "The sentences" in docs/architecture.md describes. Tokens are numbered through the corpus.

originals = _partitioned(
    "stored_originals",
    _column("number", Integer, distinct=-1),
    _column("is_spare", Boolean),  # left out of all else, since another source has the same sentences
    _column("description", Text),  # see `describe` in load/_writing/packing.py
    _column("extents", LargeBinary),
    _column("conllu", LargeBinary),
    Index("stored_originals_number", "number"),  # counting again, a row at a time
)

sentences = _partitioned(
    "stored_sentences",
    _column("first", BigInteger, distinct=-1),  # its first token
    _column("starts", ARRAY(Integer)),
    _column("lines", ARRAY(BigInteger)),
    _column("keys", ARRAY(BigInteger)),
    _column("ids", Text, is_bulky=True),
    _column("text", Text, is_bulky=True),
    _column("words", LargeBinary),
    _column("dependencies", LargeBinary, nullable=True),
    Index("stored_sentences_first", "first"),  # from a token to its sentence
)

passages = _partitioned(
    "stored_passages",
    _column("first", BigInteger, distinct=-1),
    _column("stop", BigInteger),  # the token after its last
    _column("source", Integer),
    _column("sentences", Integer),
    _column("document", Text, nullable=True),
    _column("metadata", JSONB),
    Index("stored_passages_first", "first"),  # from a token to its source and metadata
)

occurrences = _partitioned(
    "stored_occurrences",
    _column("word", Integer, distinct=-0.5),
    _column("frames", Text, is_bulky=True),
    _column("frame_counts", LargeBinary),
    _column("hits", LargeBinary),
    Index("stored_occurrences_word", "word"),  # a word's hits and frames
)

# What a corpus of the first format has in place of its sentences. Nothing adds to these two.

examples = _partitioned(
    "stored_examples",
    _column("head", Integer),
    _column("relation", Integer),
    _column("dependent", Integer),
    _column("examples", LargeBinary),  # see the view `examples`
    Index("stored_examples_head", "head", "relation", "dependent"),
)

excerpts = _partitioned(
    "stored_excerpts",
    _column("source", Integer),
    _column("key", BigInteger, distinct=-1),
    _column("line", BigInteger),
    _column("text", Text, nullable=True),
    Index("stored_excerpts_key", "key"),
)
