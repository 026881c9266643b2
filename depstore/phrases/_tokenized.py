"""Parsing sentences that are already split into tokens."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from depstore import _lazy
from depstore.errors import UsageError, needs_extra
from depstore.load._sources.pipelines import Parser, checked, pipeline_of

_FIELDS = ("form", "lemma", "upos", "feats", "head", "deprel")


def parse_tokenized(parser: Parser, sentences: Iterable[Sequence[str]]) -> Iterator[list[dict[str, Any]]]:
    """Each sentence's parse, as `conllu` would give it, so that it can be edited and then composed.

    A spaCy pipeline keeps the tokens. Any other function is given them with spaces between, and may split them anew.
    """
    pipeline = pipeline_of(parser)
    if hasattr(pipeline, "vocab"):
        with needs_extra("spacy", "Parsing raw text"):
            from spacy.tokens import Doc
        parses = pipeline.pipe(Doc(pipeline.vocab, list(tokens)) for tokens in sentences)
    else:
        parses = (pipeline(" ".join(tokens)) for tokens in sentences)
    for parse in parses:
        if not hasattr(parse, "vocab") and not (isinstance(parse, list) and all(isinstance(t, dict) for t in parse)):
            raise UsageError(f"The parser gave {parse!r:.80}. It must give a conllu TokenList, or a spaCy Doc or Span.")
        tokens = _lazy.parsed.tokens_of(checked(parse))
        yield [{"id": number, **dict(zip(_FIELDS, token, strict=False))} for number, token in enumerate(tokens, 1)]
