"""Reading a few plain words, without a parser, as their best-attested dependencies."""

from depstore.api.session import Session
from depstore.errors import UsageError
from depstore.semantics.notation import Term


def best_reading(session: Session, text: str) -> list[tuple[str, Term, Term]]:
    raise UsageError("Write the phrase in notation.")
