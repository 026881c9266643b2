"""A plain, slow reader of CoNLL-U, and the fast reader's trees in the same form."""

from itertools import pairwise

from depstore.load._reader.scanner import FORM
from depstore.load._reader.trees import TAGS, read_trees
from tests.load.helpers import blocks_of

BOM = b"\xef\xbb\xbf"


def fast_sentences(data, size=1 << 23, skip_bad=False):
    """Each sentence as a list of (form, lemma, tag, head, label), and the number skipped."""
    sentences, skipped = [], 0
    for block in blocks_of(data, size):
        trees = read_trees(block, skip_bad)
        forms, lemmas, labels = (
            [column.texts[number] for number in column.numbers.tolist()]
            for column in (trees.column(FORM), trees.lemmas, trees.labels)
        )
        heads, tags = trees.heads.tolist(), trees.tags.tolist()
        sentences += [
            [(forms[i], lemmas[i], TAGS[tags[i]], max(0, heads[i] - start + 1), labels[i]) for i in range(start, end)]
            for start, end in pairwise(trees.sentences.tolist())
        ]
        skipped += trees.skipped
    return sentences, skipped


def plain_sentences(data):
    """The same, with every bad sentence skipped."""
    paragraphs = [[]]
    for line in data.replace(b"\r\n", b"\n").removeprefix(BOM).split(b"\n"):
        line = line.removeprefix(BOM)
        if line.strip():
            paragraphs[-1].append(line)
        else:
            paragraphs.append([])
    sentences, skipped = [], 0
    for lines in paragraphs:
        try:
            sentences += filter(None, [_sentence(lines)])
        except ValueError:
            skipped += 1
    return sentences, skipped


def _require(condition):
    if not condition:
        raise ValueError


def _is_number(text):
    return text.isascii() and text.isdigit() and len(text) <= 9


def _sentence(lines):
    words, shapes = [], set()
    for line in lines:
        cells = line.decode().split("\t")
        _require(0 not in line)
        if line.lstrip().startswith(b"#"):
            continue
        shapes.add(len(cells) == 8)
        _require(len(cells) >= 8 and not any(cells[10:]) and len(shapes) == 1)
        number, form, lemma, tag, _, _, head, label = cells[:8]
        parts = number.replace(".", "-").split("-")
        _require(len(parts) <= 2 and all(map(_is_number, parts)))
        if len(parts) == 1:
            tag = tag.strip().upper() or "_"
            _require(int(number) == len(words) + 1 and _is_number(head) and tag in TAGS)
            _require(len(label.split()) == 1 and label.strip() != "_")
            words.append((form, form if lemma in ("", "_") else lemma, tag, int(head), label))
    for node in range(1, len(words) + 1):
        for _ in words:
            _require(node <= len(words))
            node = node and words[node - 1][3]
        _require(node == 0)
    return words
