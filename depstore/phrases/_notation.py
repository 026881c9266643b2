"""The phrase notation: `nsubj(run, coach) obj(run, team/NOUN) conj(team, team#2) amod(team, "so-called (sic)")`."""

import re
from functools import lru_cache
from typing import NamedTuple

from depstore._words import SPACE_OF, split_word
from depstore.errors import UsageError

LONGEST_PHRASE = 1_000_000
_RELATION = re.compile(r"([^\s(),;]+)\s*\(")
_SEPARATOR = re.compile(r"[\s,;]*")
_QUOTED = re.compile(
    rf"""\s*(?:"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)')((?:/(?i:{"|".join(SPACE_OF)})|\#\d{{1,6}}){{0,2}})\s*(?=[,)]|\Z)""",
    re.DOTALL,
)
_UNQUOTED = re.compile(r"""([^\s(),;]++)\(([^\s(),"']++), *+([^\s(),"']++)\)[\s,;]*+""")
_BARE = re.compile(r"[^(),]*")
_COPY = re.compile(r"(.+)#(\d{1,6})", re.DOTALL)
_STARTS_AS_NOTATION = re.compile(r"\s*[^\s(),;]+\(|\s*[^\s(),;]+\s+\([^()]*,[^()]*\)\s*(?:\Z|[^\s(),;]+\s*\()")
_EXAMPLE = "Write each dependency as relation(head, dependent), with double quotes around a lemma that holds ( ) or ,."


class Term(NamedTuple):
    """A word as a phrase names it. `copy` tells a second *dog* from the first."""

    lemma: str
    pos: str | None = None
    copy: int = 1
    meant: str | None = None
    """The lemma that the spelling stands for, where its phrase has settled that: *see* for *saw*."""


def is_notation(text: str) -> bool:
    return bool(_STARTS_AS_NOTATION.match(text))


@lru_cache(maxsize=1 << 14)
def read_term(text: str) -> Term:
    """An unquoted word: `dog`, `dog/NOUN`, `dog#2`, `dog/NOUN#2` or `dog#2/NOUN`."""
    lemma, pos = split_word(text)
    if not (copy := _COPY.fullmatch(lemma)):
        return Term(lemma, pos)
    lemma, pos = (copy[1], pos) if pos else split_word(copy[1])
    return Term(lemma, pos, int(copy[2]))


def write_term(term: Term) -> str:
    is_plain = re.fullmatch(r"""[^\s(),"'](?:[^(),]*[^\s(),])?""", term.lemma) and read_term(term.lemma) == Term(
        term.lemma
    )
    lemma = term.lemma if is_plain else '"' + re.sub(r'(["\\])', r"\\\1", term.lemma) + '"'
    return lemma + term_suffix(term)


def term_suffix(term: Term) -> str:
    """What follows the lemma, such as `/NOUN#2`."""
    tag = f"/{term.pos}" if term.pos else ""
    return tag if term.copy == 1 else f"{tag}#{term.copy}"


def read_notation(text: str) -> list[tuple[str, Term, Term]]:
    dependencies: list[tuple[str, Term, Term]] = []
    position = _end(_SEPARATOR, text, 0)
    while position < len(text) or not dependencies:
        if plain := _UNQUOTED.match(text, position):  # nearly all are so, and it takes one step
            dependencies.append((plain[1], read_term(plain[2]), read_term(plain[3])))
            position = plain.end()
            continue
        if not (relation := _RELATION.match(text, position)):
            raise _malformed(text, position, "a relation and an opening bracket")
        head, position = _term(text, relation.end(), ",")
        dependent, position = _term(text, position, ")")
        dependencies.append((relation[1], head, dependent))
        position = _end(_SEPARATOR, text, position)
    return dependencies


def _term(text: str, start: int, closer: str) -> tuple[Term, int]:
    if quoted := _QUOTED.match(text, start):
        lemma = re.sub(r"""\\(["'\\])""", r"\1", quoted[1] or quoted[2] or "")
        term, end = read_term("word" + quoted[3])._replace(lemma=lemma), quoted.end()
    else:
        end = _end(_BARE, text, start)
        term = read_term(text[start:end].strip())
    if not term.lemma:
        raise _malformed(text, start, "a word")
    if text[end : end + 1] != closer:
        raise _malformed(text, end, f"'{closer}'")
    return term, end + 1


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _malformed(text: str, position: int, expected: str) -> UsageError:
    shown = text[max(0, position - 40) : position + 20]
    return UsageError(f"Cannot read the phrase {shown!r}: expected {expected} at character {position + 1}. {_EXAMPLE}")
