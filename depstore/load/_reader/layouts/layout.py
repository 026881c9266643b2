"""What a layout is, and the names that files and users give to its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

STANDARD_COLUMNS: tuple[str, ...] = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
DOCUMENT, SENTENCE = "doc_id", "sent_id"
NAME_THE_COLUMNS = (
    "Name its columns in order, with _ for one to pass over, as in --columns form,lemma,xpos,id,head,deprel."
)
_NAMES = {
    "ID": "token_id token_id_within_document word_id id ref idx tid i",
    "FORM": "form token word orth text",
    "LEMMA": "lemma baseform lempos",
    "UPOS": "upos upostag cpostag pos pos_tag",
    "XPOS": "xpos xpostag postag tag fine_pos_tag",
    "FEATS": "feats feat msd morph",
    "HEAD": "head_token_id head_id head_i headidx dephead dephead_ref tid_source syntactic_head_id head",
    "DEPREL": "deprel dep_rel dep relation dependency_relation",
    "DEPS": "deps",
    "MISC": "misc spaces",
    DOCUMENT: "doc_id document_id document doc",
    SENTENCE: "sent_id sentence_id sid",
}
"""For each field its names in CoNLL-U, CoNLL-X, udpipe, spacyr, spaCy, CoreNLP, BookNLP and Korp, the surest first."""


@dataclass(frozen=True)
class Layout:
    positions: dict[str, int]
    """The column of each of `STANDARD_COLUMNS`, `DOCUMENT` and `SENTENCE` that the file has."""
    width: int | None
    """How many columns each row has, or None if it may have more than are read."""
    delimiter: str = "\t"
    header_lines: int = 0
    """A table has some. It may quote its cells, and needs no blank line between sentences."""
    has_backslashes: bool = False
    """Whether a quote within quotes has one before it, as R's `write.table` has it, where CSV doubles the quote."""
    is_vertical: bool = False
    first_id: int = 1
    tagset: str | None = None
    tags_from: str = "UPOS"
    """The field that the tagset translates."""
    has_lempos: bool = False
    metadata: dict[str, int] = field(default_factory=dict)
    """The columns that hold one value for a whole sentence."""


def positions_of(names: Sequence[str]) -> dict[str, int]:
    """Korp's files may hold a second parse in Universal Dependencies, as `deprel_ud1`, which then comes first."""
    plain = [re.sub(r"[ .-]", "_", name.strip().lower()).rstrip("_/") for name in names]
    endings = [ending for ending in ("_ud2", "_ud1") if f"deprel{ending}" in plain][:1]
    positions = {}
    for known, spellings in _NAMES.items():
        wanted = (spelling + ending for ending in (*endings, "") for spelling in spellings.split())
        if found := next((name for name in wanted if name in plain), None):
            positions[known] = plain.index(found)
    return positions


def lacking(positions: dict[str, int]) -> list[str]:
    """What a parse needs, and those columns do not give."""
    needs = (("FORM", "LEMMA"), ("UPOS", "XPOS"), ("HEAD",), ("DEPREL",))
    return [either[0] for either in needs if not positions.keys() & either]
