"""Comparing corpora, and running the command in this process."""

from click.testing import CliRunner

from depstore.cli import depstore

COUNT_VIEWS = ("words", "counts", "weights", "top_contexts", "preferences")
_FORMS = """
    SELECT c.name, f.form, w.lemma, w.pos, f.count
    FROM depstore.stored_corpora c
    JOIN depstore.stored_forms f ON f.part = c.generation
    JOIN depstore.stored_words w ON w.part = c.generation AND w.id = f.word
    WHERE c.name = %s
"""


def contents(store, corpus, views=COUNT_VIEWS):
    """Each view's rows, without the corpus's name."""
    statements = {
        view: _FORMS if view == "forms" else f"SELECT * FROM depstore.{view} WHERE corpus = %s" for view in views
    }
    found = {view: sorted(row[1:] for row in store.sql(statement, [corpus])) for view, statement in statements.items()}
    assert all(found.values())
    return found


def everything(store, corpus):
    return contents(store, corpus, (*COUNT_VIEWS, "examples", "forms", "corpora"))


def invoke(*arguments, db, **options):
    return CliRunner().invoke(depstore, ["--db", str(db), *map(str, arguments)], catch_exceptions=False, **options)
