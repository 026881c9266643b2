"""The prose of a Markdown file, without its markup, code and tables."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

PARSED_AT_ONCE = 250_000
"""Characters. The parser holds all that it is given, so a longer file is parsed in parts."""
_PARSER = MarkdownIt("js-default", {"html": True}).disable("inline")
_INLINE_PARSER = MarkdownIt("js-default", {"html": True})
_OPENING_LINES = {"fence": 1, "html_block": 1, "table_open": 2}
"""How many of a block's first lines tell the parser what the rest is."""
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_HTML_WITHOUT_PROSE = re.compile(r"\s*<(?:!--|(?:script|style|pre)\b)", re.IGNORECASE)
_TASK_BOX = re.compile(r"\A\[[ xX]\] ")


def prose(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The text of each paragraph, heading and list item, after the number of its first line."""
    link_addresses: dict[str, object] = {}
    first, waiting, size = 1, [], 0
    for line in lines:
        waiting.append(line)
        size += len(line)
        if size >= PARSED_AT_ONCE:
            text = "".join(waiting)
            tokens = _blocks(text, first, link_addresses)
            finished, rest = _unfinished(text, tokens)
            yield from _texts(tokens[:finished], first, link_addresses)
            first += text.count("\n") - rest.count("\n")
            waiting, size = [rest], 0
    yield from _texts(_blocks("".join(waiting), first, link_addresses), first, link_addresses)


def _blocks(text: str, first: int, link_addresses: dict[str, object]) -> list[Token]:
    if first == 1:
        text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    return _PARSER.parse(text, link_addresses)


def _unfinished(text: str, tokens: list[Token]) -> tuple[int, str]:
    """The last block may go on in the next part. Return how many tokens are final, and the text to parse again."""
    starts = [
        (index, token.type, token.map)
        for index, token in enumerate(tokens)
        if token.map and (token.level == 0 or (token.level == 1 and token.type == "list_item_open"))
    ]
    if not starts:
        return 0, ""
    index, kind, (start, end) = starts[-1]
    lines = text.split("\n")[start:]
    rest = "\n".join(lines)
    if len(rest) <= PARSED_AT_ONCE:
        return index, rest
    opening = lines[: _OPENING_LINES.get(kind, 0)]
    if opening and len("".join(opening)) < PARSED_AT_ONCE // 2 and end - start >= len(lines) - 1:
        return len(tokens), "\n".join([*opening, *lines[-2:]])  # its last line may be the one that closes it
    return len(tokens), ""


def _texts(tokens: list[Token], first: int, link_addresses: dict[str, object]) -> Iterator[tuple[int, str]]:
    is_in_table = False
    for token in tokens:
        if token.type in ("table_open", "table_close"):
            is_in_table = token.type == "table_open"
        is_html_prose = token.type == "html_block" and not _HTML_WITHOUT_PROSE.match(token.content)
        if token.map and not is_in_table and (token.type == "inline" or is_html_prose):
            (inline,) = _INLINE_PARSER.parseInline(_TASK_BOX.sub("", token.content), link_addresses)
            yield first + token.map[0], "".join(map(_words, inline.children or []))


def _words(token: Token) -> str:
    if token.type in ("text", "code_inline"):
        return token.content.replace("\n", " ")
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "html_inline" and token.content.lower().startswith("<br"):
        return " "
    return "\n" * token.content.count("\n")
