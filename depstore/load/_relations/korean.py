"""Korean lemmas, which list a word's morphemes: 학교+에서. XPOS tags each one, in Sejong's or KAIST's tags."""

import re

_HANGUL = re.compile("[\uac00-\ud7a3]")
_GRAMMATICAL = ("j", "e", "vcp")
"""How the tags of particles, endings and the copula start."""
_ADVERBIAL = ("jkb", "jca", "jct")
_TAG_OF_STEM = {
    "nnp": "PROPN", "nq": "PROPN", "np": "PRON", "nr": "NUM", "nnc": "NUM", "nno": "NUM", "sn": "NUM", "n": "NOUN",
    "xsn": "NOUN", "vv": "VERB", "pv": "VERB", "xsv": "VERB", "va": "ADJ", "pa": "ADJ", "xsa": "ADJ", "xsm": "ADJ",
}  # fmt: skip
_PLURAL = "들"
_POSTPOSITIONS = (
    "에",
    "에서",
    "에게",
    "에게서",
    "께",
    "한테",
    "로",
    "으로",
    "와",
    "과",
    "보다",
    "처럼",
    "부터",
    "까지",
)
_PARTICLES = ("이", "가", "은", "는", "을", "를", "의", "도", "만", *_POSTPOSITIONS)
_VERB_SUFFIXES = ("하", "되", "시키")
_SPELLINGS = {"으로": "로", "으로서": "로서", "으로써": "로써", "으로부터": "로부터", "과": "와"}


def is_korean(lemma: str) -> bool:
    return _HANGUL.search(lemma) is not None


def split_korean(morphemes: list[str], tag: str, xpos: str) -> tuple[str, str, str]:
    """The stem, its part of speech, and its postposition or "". Treebanks tag a noun with one as an adverb."""
    tags = xpos.lower().split("+")
    if len(tags) != len(morphemes):
        tags = _guessed_tags(morphemes, tag)
    end = next((place for place in range(1, len(tags)) if tags[place].startswith(_GRAMMATICAL)), len(tags))
    marker = next((each for each, its in zip(morphemes[end:], tags[end:], strict=True) if its in _ADVERBIAL), "")
    if end > 1 and morphemes[end - 1] == _PLURAL:
        end -= 1
    if tag not in ("AUX", "ADP", "PROPN"):
        tag = next((found for start, found in _TAG_OF_STEM.items() if tags[end - 1].startswith(start)), tag)
    if "xsa" in xpos and tags[end - 1] == "xsa":  # KAIST's suffix makes an adverb, and Sejong's XSA an adjective
        tag = "ADV"
    return "".join(morphemes[:end]), tag, _SPELLINGS.get(marker, marker) if marker.isalpha() else ""


def _guessed_tags(morphemes: list[str], tag: str) -> list[str]:
    if tag in ("VERB", "ADJ", "AUX"):
        return ["", *("" if each in _VERB_SUFFIXES else "e" for each in morphemes[1:])]
    stem = "n" if tag == "ADV" and morphemes[1] in _POSTPOSITIONS else ""
    return [stem, *("jkb" if each in _POSTPOSITIONS else "j" if each in _PARTICLES else "" for each in morphemes[1:])]
