"""Parsers of raw text: spaCy's models by name, and whatever else turns a text into a parse."""

import os
import uuid
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from depstore.errors import UsageError, needs_extra
from depstore.load._sources.models import located

Parser = str | os.PathLike[str] | Callable[[str], Any]
"""The name or folder of a spaCy model, a pipeline, or a function from a text to a parse."""
_REMEDY = "Name a trained pipeline with a tagger, a lemmatizer and a parser, such as en_core_web_sm."


def pipeline_of(parser: Parser) -> Any:
    if isinstance(parser, str | os.PathLike):
        return _load(os.fspath(parser))
    if not callable(parser):
        raise UsageError(f"A parser is a spaCy model's name, a pipeline or a function, not {parser!r:.80}.")
    return parser


def fingerprint(parser: Parser) -> str:
    """Equal only for parsers that give the same parses. A pipeline in memory may have been changed in any way."""
    return repr(pipeline_of(parser).meta) if isinstance(parser, str | os.PathLike) else uuid.uuid4().hex


def checked(parse: Any) -> Any:
    """Refuse a spaCy `Doc` that lacks what the relation rules read."""
    if len(parse) and hasattr(parse, "has_annotation"):
        for annotation, name in (("DEP", "dependencies"), ("POS", "parts of speech"), ("LEMMA", "lemmas")):
            if not parse.has_annotation(annotation):
                raise UsageError(f"The spaCy pipeline gives no {name}. {_REMEDY}")
    return parse


@lru_cache(maxsize=4)
def _load(name: str) -> Any:
    with needs_extra("spacy", "Parsing raw text"):
        import spacy
    model = located(name, spacy.about.__version__)
    try:
        return spacy.load(model, exclude=["ner"])
    except Exception as error:  # spaCy imports any package of that name, and calls its `load`
        cause = " ".join(str(error).split())[:200]
        raise UsageError(
            f"Cannot load the spaCy model {name!r} ({cause}). Install it with `python -m spacy download {name}`, "
            "or name the folder of a saved pipeline."
        ) from error
