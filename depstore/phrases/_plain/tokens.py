"""Cutting a plain text into tokens."""

import re
from collections.abc import Iterator

from depstore._words import fold, split_word
from depstore.load._grammar.learning import PAUSES
from depstore.phrases._lexicon import Lexicon

_PIECE = re.compile(r"[^\s—–…、。，<>]+|[—–]")
_PARTS = re.compile(r"(\W*)(.*\w)?(.*)", re.DOTALL)
_JOINT = re.compile(r"(-+|/|,)")
_ENDS_AS_SENTENCE = re.compile(r"""[.!?…。]["“”»'’)\]\s]*\Z""")


def is_sentence(text: str) -> bool:
    return bool(_ENDS_AS_SENTENCE.search(text))


def is_headline(tokens: list[str]) -> bool:
    """Whether its capitals say nothing of names: all its words have one, or all but short ones such as *of*."""
    words = [token for token in tokens if token[0].isalpha()]
    capitals = sum(word[0].isupper() for word in words)
    return capitals > 1 and 2 * capitals > len(words) and all(word[0].isupper() or len(word) <= 3 for word in words)


def spellings(text: str) -> Iterator[str]:
    """Those that `tokens_of` will nearly always ask for, to be looked up in one query."""
    for _, core, after in _pieces(text):
        yield split_word(core)[0]
        if after.startswith("."):
            yield f"{core}."
        if not core.isalpha():
            yield from re.split(r"\W", core)


def tokens_of(lexicon: Lexicon, text: str) -> list[str]:
    """Words, clitics apart, and the punctuation that marks a pause between them."""
    pieces, tokens = _pieces(text), []
    for place, (before, core, after) in enumerate(pieces):
        if before.endswith("'") and f"'{fold(core)}" in lexicon.function_words:
            core = f"'{core}"
        tokens += [mark for mark in before if mark in PAUSES][:1]
        if core and after.startswith(".") and _is_abbreviation(lexicon, core, is_last=place == len(pieces) - 1):
            tokens.append(f"{core}.")
        elif core:
            tokens += _words(lexicon, core)
        tokens += [mark for mark in after if mark in PAUSES][:1]
    while tokens and tokens[-1] in PAUSES:
        tokens.pop()
    while tokens and tokens[0] in PAUSES:
        tokens.pop(0)
    return tokens


def _pieces(text: str) -> list[tuple[str, str, str]]:
    """What stands between spaces, each with the punctuation before and after it apart."""
    matches = (_PARTS.match(piece) for piece in _PIECE.findall(text.replace("’", "'")))
    return [(match[1], match[2] or "", match[3]) for match in matches if match]


def _is_abbreviation(lexicon: Lexicon, core: str, *, is_last: bool) -> bool:
    bare, dotted = (sum(each.tokens + 1 for each in lexicon.evidence(spelling)) for spelling in (core, f"{core}."))
    if is_last:
        return dotted > bare and fold(core) not in lexicon.function_words
    return dotted > bare / 10


def _words(lexicon: Lexicon, core: str) -> list[str]:
    """A piece whole if the corpus writes it so, and otherwise cut at hyphens and clitics."""
    function_words, folded = lexicon.function_words, fold(core)
    if "://" in core or "@" in core:  # an address
        return [core]
    if core.isalpha() or folded in function_words or split_word(core)[1]:
        is_known = folded in function_words or lexicon.evidence(split_word(core)[0])
        return [core] if is_known else lexicon.divided(core) or [core]
    if "'" in core:
        mark = core.rindex("'")
        for cut in (mark - 1, mark, mark + 1):
            if cut > 0 and fold(core[:cut] if cut > mark else core[cut:]) in function_words:
                return [*_words(lexicon, core[:cut]), *_words(lexicon, core[cut:])]
    parts = [part for part in _JOINT.split(core) if part]
    if lexicon.evidence(core) or len(parts) == 1 or not any(map(str.isalpha, core)):
        return [core]
    return [word for part in parts for word in ([part[0]] if _JOINT.fullmatch(part) else _words(lexicon, part))]
