"""Writing CoNLL-U's sentences as other tools do."""

import csv
import io
from xml.sax.saxutils import escape

NAMES = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]


def sentences_of(conllu):
    """Each as a list of words, and each word as a dict."""
    rows = ([line.split("\t") for line in part.split("\n")] for part in conllu.strip().split("\n\n"))
    return [[dict(zip(NAMES, row, strict=True)) for row in each if row[0].isdigit()] for each in rows]


def lines(words, names, end="\n"):
    return "".join("\t".join(word.get(name, name) for name in names.split()) + "\n" for word in words) + end


def renumbered(words, first):
    """With a root that heads itself."""
    return [
        word | {"ID": str(int(word["ID"]) + first - 1), "HEAD": str((int(word["HEAD"]) or int(word["ID"])) + first - 1)}
        for word in words
    ]


def conll(sentences, names):
    return "".join(lines(words, names) for words in sentences)


def depcc(sentences):
    opening = "# parser = MaltParser\n\n# newdoc\turl = http://example.org/a\ts3 = s3://bucket/a\n\n"
    return opening + conll([renumbered(words, 0) for words in sentences], "ID FORM LEMMA XPOS XPOS _ HEAD DEPREL _ O")


def counting_on(sentences):
    parts, first = [], 0
    for words in sentences:
        parts.append(lines(renumbered(words, first), " ".join(NAMES)))
        first += len(words)
    return "".join(parts)


def korp(sentences):
    parts = ["<!-- #vrt positional-attributes: word ref lemma pos msd dephead deprel spaces xpos lex/ -->\n"]
    for number, words in enumerate(sentences):
        rows = escape(lines(words, "FORM ID LEMMA UPOS FEATS HEAD DEPREL MISC XPOS |x|", ""))
        opening = f'<text id="t{number}" genre="a &amp; {number % 2}">\n<paragraph id="1" type="body">\n'
        parts.append(
            f'{opening}<sentence id="s{number}">\n<ne type="x">\n{rows}</ne>\n</sentence>\n</paragraph>\n</text>\n'
        )
    return "".join(parts)


def wacky(sentences):
    rows = (lines(words, "FORM LEMMA XPOS ID HEAD DEPREL", "") for words in sentences)
    return '<text id="a">\n' + "".join(f"<s>\n{each}</s>\n" for each in rows) + "</text>\n"


def sketch_engine(sentences):
    def row(word):
        glue = "<g/>\n" if "SpaceAfter=No" in word["MISC"] else ""
        return lines([word | {"LEMMA": word["LEMMA"] + "-x"}], "ID FORM LEMMA UPOS XPOS HEAD DEPREL", glue)

    return "<doc>\n" + "".join("<s>\n" + "".join(map(row, words)) + "</s>\n" for words in sentences) + "</doc>\n"


def udpipe_rows(sentences):
    names = "token_id token lemma upos xpos feats head_token_id dep_rel deps misc"
    yield ["doc_id", "sentence_id", "sentence", *names.split(), "genre"]
    for number, words in enumerate(sentences):
        text = " ".join(word["FORM"] for word in words)
        for word in words:
            cells = [None if value == "_" and name != "FORM" else value for name, value in word.items()]
            yield [f"t{number}", f"s{number}", text, *cells, f"a & {number % 2}"]


def spacyr_rows(sentences):
    yield ["doc_id", "sentence_id", "token_id", "token", "lemma", "pos", "tag", "head_token_id", "dep_rel", "entity"]
    for number, words in enumerate(sentences):
        for word in renumbered(words, 1):
            yield ["a", number, *map(word.get, ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "HEAD", "DEPREL")), ""]


def table(rows, missing="NA", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([missing if cell is None else cell for cell in row] for row in rows)
    return text.getvalue()


def docbin(sentences):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocab, docs = Vocab(), DocBin()
    for start in range(0, len(sentences), 3):
        words = []
        for each in sentences[start : start + 3]:
            words += renumbered(each, len(words))
        fields = {
            "words": "FORM",
            "lemmas": "LEMMA",
            "pos": "UPOS",
            "tags": "XPOS",
            "morphs": "FEATS",
            "deps": "DEPREL",
        }
        columns = {key: [word[name] for word in words] for key, name in fields.items()}
        spaces = ["SpaceAfter=No" not in word["MISC"] for word in words]
        docs.add(Doc(vocab, spaces=spaces, heads=[int(word["HEAD"]) for word in words], **columns))
    return docs.to_bytes()


WRITERS = {
    "korp": korp,
    "sketch engine": sketch_engine,
    "counting on": counting_on,
    "udpipe csv": lambda each: table(udpipe_rows(each)),
    "udpipe csv2": lambda each: table(udpipe_rows(each), delimiter=";", quoting=csv.QUOTE_ALL, missing=""),
    "udpipe tsv": lambda each: table(udpipe_rows(each), delimiter="\t"),
    "spacyr": lambda each: table(spacyr_rows(each)),
    "spacy-conll": lambda each: "\t".join(NAMES) + "\n" + conll(each, " ".join(NAMES)),
    "docbin": docbin,
}
PENN_WRITERS = {
    "wacky": wacky,
    "depcc": depcc,
    "corenlp": lambda each: conll(each, "ID FORM LEMMA XPOS O HEAD DEPREL"),
    "corenlp conllu": lambda each: conll(each, "ID FORM LEMMA _ XPOS _ HEAD DEPREL _ _"),
    "conll-x": lambda each: conll(each, "ID FORM LEMMA XPOS XPOS _ HEAD DEPREL _ _"),
}
