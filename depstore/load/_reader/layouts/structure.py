"""Turning a vertical file's tags, and a table's columns for documents and sentences, into CoNLL-U's comments."""

import html
import re
from collections.abc import Iterable
from functools import lru_cache

_TAG = re.compile(r"\s*<(/?)([^\W\d][\w:.-]*)")
_ATTRIBUTE = re.compile(r"""\s([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))""")
_DOCUMENTS, _SENTENCES, _PARAGRAPHS = ("text", "doc"), ("s", "sentence"), ("p", "paragraph")
_TAKEN = re.compile(r"source|document|text|sent_id|newdoc.*|newpar.*")
"""Keys that mean something else in a filter or a comment."""


def comments_for(pairs: Iterable[tuple[str, str]], owner: str) -> list[str]:
    """A key that is taken gets its owner's name before it."""
    comments = []
    for key, value in pairs:
        if words := value.split():
            comments.append(f"# {f'{owner}_{key}' if _TAKEN.fullmatch(key) else key} = {' '.join(words)}")
    return comments


def new_document(name: str) -> str:
    return f"# newdoc id = {' '.join(name.split())}"


class Structure:
    """Follows the tags of one file. `text` or `doc` is a document; other regions give keys such as `chapter_title`."""

    def __init__(self) -> None:
        self._document: list[str] = []
        self._id: list[str] = []
        self._own: list[str] = []
        self._regions: dict[str, list[str]] = {}

    def read(self, line: bytes, is_inner: bool) -> None:
        name, identifier, comments = _read_tag(line)
        if is_inner and name not in _DOCUMENTS:
            return
        if comments is None:
            self._regions.pop(name, None)
        elif name in _SENTENCES:
            self._id, self._own = identifier, comments
        elif name in _DOCUMENTS:
            self._document = identifier + comments
        else:
            self._regions[name] = comments

    def next_sentence(self) -> str:
        """The comments of the sentence that starts here. A `sent_id` parts its own keys from its document's."""
        if not (self._document or self._own or self._regions):
            comment, self._id = "".join(self._id), []
            return comment
        own = [*self._own, *(comment for comments in self._regions.values() for comment in comments)]
        parting = ["# sent_id ="] if own and self._document else []
        comments = [*self._document, *(self._id or parting), *own]
        self._document, self._id, self._own = [], [], []
        return "\n".join(comments)


@lru_cache(1 << 8)
def _read_tag(written: bytes) -> tuple[str, list[str], list[str] | None]:
    """Its name, the comment for its id, and those for its other attributes; or None if it opens nothing."""
    line = written.decode(errors="surrogateescape")
    tag = _TAG.match(line)
    if not tag or tag[1] or line.rstrip().endswith("/>"):
        return tag[2] if tag else "", [], None
    name, attributes = tag[2], {key: one or other or bare for key, one, other, bare in _ATTRIBUTE.findall(line)}
    if "&" in line:
        attributes = {key: html.unescape(value) for key, value in attributes.items()}
    if name in _SENTENCES:
        identifier = [f"# sent_id = {' '.join(attributes.pop('id').split())}"] if "id" in attributes else []
        return name, identifier, comments_for(attributes.items(), name)
    if name in _DOCUMENTS:
        return name, [new_document(attributes.pop("id", ""))], comments_for(attributes.items(), name)
    pairs = [(f"{name}_{key}", value) for key, value in attributes.items() if key != "id" or name not in _PARAGRAPHS]
    return name, [], comments_for(pairs, name) or None
