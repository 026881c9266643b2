"""Turning a vertical file's tags, and a table's columns for documents and sentences, into CoNLL-U's comments."""

import html
import re
from collections.abc import Iterable

_TAG = re.compile(r"\s*<(/?)([^\W\d][\w:.-]*)")
_ATTRIBUTE = re.compile(r"""\s([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))""")
_DOCUMENTS, _SENTENCES, _PARAGRAPHS = ("text", "doc"), ("s", "sentence"), ("p", "paragraph")
_TAKEN = re.compile(r"source|document|text|sent_id|newdoc.*|newpar.*")
"""Keys that mean something else in a filter or a comment."""


def comments_for(pairs: Iterable[tuple[str, str]], owner: str) -> list[str]:
    """A key that is taken gets its owner's name before it."""
    return [
        f"# {owner}_{key} = {value}" if _TAKEN.fullmatch(key) else f"# {key} = {value}"
        for key, value in ((key, " ".join(value.split())) for key, value in pairs)
        if value
    ]


def new_document(name: str) -> str:
    return f"# newdoc id = {' '.join(name.split())}"


class Structure:
    """Follows the tags of one file. `text` or `doc` is a document; other regions give keys such as `chapter_title`."""

    def __init__(self) -> None:
        self._document: list[str] = []
        self._id: list[str] = []
        self._own: list[str] = []
        self._regions: dict[str, list[str]] = {}

    def read(self, line: str, is_inner: bool) -> None:
        if not (tag := _TAG.match(line)) or (is_inner and tag[2] not in _DOCUMENTS):
            return
        closes, name = tag.groups()
        if closes or line.rstrip().endswith("/>"):
            self._regions.pop(name, None)
            return
        attributes = {key: html.unescape("".join(values)) for key, *values in _ATTRIBUTE.findall(line)}
        if name in _SENTENCES:
            self._id = [f"# sent_id = {' '.join(attributes.pop('id').split())}"] if "id" in attributes else []
            self._own = comments_for(attributes.items(), name) if attributes else []
        elif name in _DOCUMENTS:
            opening = new_document(attributes.pop("id", ""))
            self._document = [opening, *comments_for(attributes.items(), name)]
        else:
            pairs = (
                (f"{name}_{key}", value) for key, value in attributes.items() if key != "id" or name not in _PARAGRAPHS
            )
            if comments := comments_for(pairs, name):
                self._regions[name] = comments
            else:
                self._regions.pop(name, None)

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
