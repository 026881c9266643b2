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
    func,
)

SCHEMA = "depstore"
metadata = MetaData(schema=SCHEMA)
generations = Sequence("generations", metadata=metadata, data_type=Integer)


def _column(
    name: str, kind: Any, *constraints: Any, distinct: float | None = None, nullable: bool = False, **options: Any
) -> Column[Any]:
    """`distinct` is the planner's n_distinct, which sampling gets wrong for Zipfian data. Below 0 it is a share."""
    return Column(name, kind, *constraints, info={"distinct": distinct}, nullable=nullable, **options)


def _partitioned(name: str, *items: Any) -> Table:
    return Table(name, metadata, _column("part", Integer), *items, postgresql_partition_by="LIST (part)")


def _corpus_key() -> Column[Any]:
    return _column("corpus", Integer, ForeignKey("stored_corpora.id", ondelete="CASCADE"), primary_key=True)


corpora = Table(
    "stored_corpora",
    metadata,
    _column("id", Integer, primary_key=True, autoincrement=False),  # its first generation; the part of its sentences
    _column("name", Text, unique=True),
    _column("generation", Integer),  # the part of its words, forms, contexts and vectors
    _column("dependency_part", Integer),  # small additions change it in place, so it may be older
    _column("measure", Text),
    _column("top", Integer),
    _column("rules", Text),
    _column("language", Text, nullable=True),
    _column("examples", Boolean),
    _column("words", BigInteger),
    _column("dependencies", BigInteger),
    _column("space_totals", ARRAY(BigInteger)),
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
    _column("examples", LargeBinary, nullable=True),  # 16 bytes each: see EXAMPLE in load/_merging/dependencies.py
    Index("stored_dependencies_head", "head", "relation", "dependent"),  # preferences, and single counts
    Index("stored_dependencies_dependent", "dependent", "relation"),  # inverse preferences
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

sentences = _partitioned(
    "stored_sentences",
    _column("source", Integer),
    _column("key", BigInteger, distinct=-1),
    _column("line", BigInteger),
    _column("text", Text, nullable=True),
    Index("stored_sentences_key", "key"),  # examples
)
