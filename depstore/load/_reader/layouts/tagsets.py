"""Universal tags, and those of other taggers that translate into them."""

from collections import Counter

from depstore._words import CONTENT_TAGS

FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM", "X")
UNIVERSAL = "Universal"
_UNIVERSAL_TAGS = {*CONTENT_TAGS, *FUNCTION_TAGS, "SPACE"}
_ENGLISH_VERBS = " ".join(stem + ending for stem in ("VB", "VH", "VV") for ending in ("", *"DGNPZ"))
_MEMBERS = {
    UNIVERSAL: {tag: tag for tag in _UNIVERSAL_TAGS},
    "Google": {tag: tag for tag in _UNIVERSAL_TAGS} | {"PART": "PART PRT"},
    "Penn": {  # with the variants of TreeTagger, Sketch Engine and OntoNotes
        "NOUN": "NN NNS NNZ NNSZ",
        "PROPN": "NNP NNPS NP NPS NPZ NPSZ",
        "VERB": _ENGLISH_VERBS,
        "ADJ": "JJ JJR JJS AFX",
        "ADV": "RB RBR RBS WRB",
        "ADP": "IN TO RP",
        "SCONJ": "IN/THAT",
        "AUX": "MD",
        "CCONJ": "CC",
        "DET": "DT PDT",
        "PRON": "PRP PRP$ PP PP$ PPZ WDT WP WP$ WPZ EX",
        "NUM": "CD CDZ",
        "PART": "POS",
        "INTJ": "UH",
        "PUNCT": "SENT HYPH NFP -LRB- -RRB- -LSB- -RSB- -LCB- -RCB-",
        "SYM": "SYM",
        "X": "FW LS ADD GW XX NIL",
        "SPACE": "_SP SP",
    },
    "STTS": {
        "NOUN": "NN TRUNC",
        "PROPN": "NE NNE",
        "VERB": "VVFIN VVIMP VVINF VVIZU VVPP",
        "AUX": "VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP",
        "ADJ": "ADJA ADJD",
        "ADV": "ADV PAV PROAV PWAV",
        "ADP": "APPR APPRART APPO APZR PTKVZ KOKOM",
        "DET": "ART PDAT PIAT PIDAT PPOSAT PRELAT PWAT",
        "PRON": "PDS PIS PPER PPOSS PRELS PRF PWS",
        "CCONJ": "KON",
        "SCONJ": "KOUI KOUS",
        "PART": "PTKZU PTKNEG PTKANT PTKA",
        "NUM": "CARD",
        "INTJ": "ITJ",
        "X": "FM XY",
        "SPACE": "_SP",
    },
    "French and Italian TreeTagger": {  # by what stands before a colon
        "NOUN": "NOM NOUN ABR",
        "PROPN": "NAM NPR",
        "VERB": "VER VER2",
        "AUX": "AUX",
        "ADJ": "ADJ",
        "ADV": "ADV",
        "ADP": "PRP PRE ARTPRE",
        "DET": "DET ART",
        "PRON": "PRO CHE CLI WH",
        "PART": "NEG",
        "CCONJ": "KON CON",
        "NUM": "NUM",
        "INTJ": "INT",
        "PUNCT": "PUN PON SENT",
        "SYM": "SYM",
        "X": "FW LS NOCAT",
    },
    "Turku": {
        "NOUN": "N",
        "VERB": "V",
        "ADJ": "A",
        "ADV": "ADV",
        "ADP": "ADP",
        "PRON": "PRON",
        "CCONJ": "C",
        "NUM": "NUM",
        "INTJ": "INTERJ",
        "PUNCT": "PUNCT",
        "SYM": "SYMB",
        "X": "FOREIGN NULL",
    },
}
_TAGSETS = {
    name: {own: tag for tag, members in table.items() for own in members.split()} for name, table in _MEMBERS.items()
}
_ENOUGH = 0.6
"""The share of a file's first tags that a tagset must know."""


def translated(tag: str, tagset: str) -> str:
    """A tag that the tagset does not know stays as it is, for the reader to refuse."""
    known, own = _TAGSETS[tagset], tag.strip().upper()
    if own in ("", "_") or own in _UNIVERSAL_TAGS:
        return own
    return known.get(own) or known.get(own.partition(":")[0]) or (tag if any(map(str.isalnum, own)) else "PUNCT")


def best_tagset(columns: dict[int, list[str]]) -> tuple[int, str] | None:
    """The column of tags to read, and its tagset. Universal tags come first, and then the later, finer column."""
    shares = {}
    for place, tags in columns.items():
        lettered = Counter[str]()
        for tag, count in Counter(tags).items():
            if tag.lower() != tag.upper():
                lettered[tag.strip().upper().partition(":")[0]] += count
        for name, known in _TAGSETS.items():
            shares[place, name] = sum(map(lettered.__getitem__, lettered.keys() & known)) / max(1, lettered.total())
        if shares.pop((place, UNIVERSAL)) >= _ENOUGH and not {"PRT", "."} & set(tags):
            return place, UNIVERSAL
    best = max(shares, key=lambda choice: (shares[choice], choice[0]), default=None)
    return best if best and shares[best] >= _ENOUGH else None
