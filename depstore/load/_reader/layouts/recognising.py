"""Recognising a file's layout by its first lines."""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice

from depstore.errors import InputError
from depstore.load._reader.layouts.guessing import guessed_positions
from depstore.load._reader.layouts.layout import (
    DOCUMENT,
    NAME_THE_COLUMNS,
    SENTENCE,
    STANDARD_COLUMNS,
    Layout,
    lacking,
    positions_of,
)
from depstore.load._reader.layouts.tagsets import UNIVERSAL, best_tagset
from depstore.load._sources.files import Source

OPENING_BYTES = 1 << 17
_GLANCE_BYTES, _ROWS, _TITLE_LINES = 1 << 12, 300, 6
_STANDARD = {name: place for place, name in enumerate(STANDARD_COLUMNS)}
_FIRST_WORD = re.compile(rb"(?:\s*+#[^\n]*+)*+\s*+1(?:-\d+)?\t")
_UP_TO_TAG = rb"\n\d+\t[^\t\n]*+\t[^\t\n]*+\t"
_PLAIN_TAG, _GOOGLE_TAG = re.compile(_UP_TO_TAG + rb"(?:VERB|NOUN|PROPN|PUNCT)\t"), re.compile(_UP_TO_TAG + rb"\.\t")
_PLAIN_ROOT = re.compile(_UP_TO_TAG + rb"(?:[^\t\n]*+\t){3}0\t[^\t\n\d]")
_TAG = re.compile(r"<[^\t]*>\s*")
_STRUCTURE = re.compile(r"(?i)</?(?:s|seg|sentence|text|doc)[ >]")
_SENTENCE_END = re.compile(r"\s*(?:</?(?:s|sentence)(?: .*)?>\s*)?|[,; ]+")
_DECLARATION = re.compile(r"(?i)(?:<!--\s*(?:#vrt\s+)?positional.attributes:|#\s*global\.columns\s*=)(.*?)(?:-->)?\s*")
_LEMPOS = re.compile(r".+-[a-z]")
_NGRAM = re.compile(r"[^\t]+\t(?:\S+/[^\s/]+/[^\s/]+/\d+ ?)+\t\d+(?:\t|$)")
_NO_METADATA = re.compile(
    r"(?i)|x|sentence|text|paragraph_id|start|end|term_id|entity|ner|nounphrase|whitespace|index|\W*\d*|_.*|unnamed.*"
    r"|(?:is|like|ent|head|token)_.*|.*_source"
)


def layout_of(source: Source, opening: bytes) -> Layout | None:
    """None for CoNLL-U as it stands, and for what is no layout at all, of which the reader then says what it is."""
    if not source.columns and _starts_plainly(b"\n" + opening[:_GLANCE_BYTES]):
        return None
    lines = [line.rstrip("\r") for line in opening.decode(errors="replace").split("\n")]
    if "\r" in lines[0]:  # the reader refuses bare carriage returns
        return None
    if len(opening) >= OPENING_BYTES:
        lines.pop()
    is_vertical = any(_STRUCTURE.match(line) and _TAG.fullmatch(line) for line in lines[:_ROWS])
    if not is_vertical and (table := _table(source, lines)):
        return table
    is_row = ("\t" in line and not (line.startswith("#") and not is_vertical) for line in lines)
    numbered = list(islice(((n, line.split("\t")) for n, line in enumerate(lines, 1) if next(is_row)), _ROWS))
    if not numbered:
        return None
    first_line, rows = numbered[0][0], [row for _, row in numbered]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    declared = next((match[1].split() for line in lines[:first_line] if (match := _DECLARATION.fullmatch(line))), None)

    if source.columns:
        layout = Layout(positions_of(source.columns), None)
    elif declared:
        layout = Layout(positions_of(declared), len(declared))
    elif _is_standard(rows):
        layout = Layout({name: place for name, place in _STANDARD.items() if place < width}, min(width, len(_STANDARD)))
    else:
        _refuse_by_name(source, first_line, rows[0])
        layout = Layout(guessed_positions([row for row in rows if len(row) == width]), width)
    if missing := lacking(layout.positions):
        if not is_vertical:
            return None
        remedy = f"Export it with a dependency parse. If it has one: {NAME_THE_COLUMNS}"
        raise InputError(source.name, first_line, f"this vertical file shows no {' or '.join(missing)} column", remedy)
    rows = _whole(source, first_line, rows, layout)
    _refuse_run_on(source, first_line, lines, rows, layout.positions)
    layout = _with_habits(replace(layout, is_vertical=is_vertical), rows)
    is_conllu = (
        not is_vertical and not source.columns and (_is_conllu_plus(declared) if declared else _is_standard(rows))
    )
    return None if is_conllu and _is_plain(layout, rows) else layout


def _starts_plainly(start: bytes) -> bool:
    """A quick look, which spares nearly all CoNLL-U the closer one."""
    is_plain = _FIRST_WORD.match(start) and _PLAIN_TAG.search(start) and _PLAIN_ROOT.search(start)
    return bool(is_plain) and not _GOOGLE_TAG.search(start)


def _table(source: Source, lines: list[str]) -> Layout | None:
    """If one of the first lines is a header. Columns that the user names take the place of its own."""
    for number, line in islice(((n, line) for n, line in enumerate(lines, 1) if line.strip()), _TITLE_LINES):
        delimiter = " " if line.startswith('"') and '" "' in line else max("\t,;", key=line.count)
        names = next(iter(_cells([line], delimiter)), [])
        positions = positions_of(source.columns or names)
        if source.columns:
            head = names[positions["HEAD"]] if positions["HEAD"] < len(names) else "_"
            if line.startswith("#") or head in ("_", "NA") or not head[:1].isalpha():
                continue
        elif (
            line.startswith("#")
            or any(map(str.isdigit, names))
            or not positions.keys() & {"FORM", "LEMMA"}
            or len(positions) < 3
        ):
            continue
        if missing := lacking(positions):
            remedy = f"Export the table with a dependency parse. If it has one: {NAME_THE_COLUMNS}"
            raise InputError(source.name, number, f"the header names no {' or '.join(missing)} column", remedy)
        has_backslashes = delimiter == " " or any(f'{delimiter}"\\""{delimiter}"' in each for each in lines)
        body = [line + "\n" for line in lines[number : number + 2 * _ROWS] if line[:1] != "#"]
        rows = _cells([line.replace('\\"', '""') for line in body] if has_backslashes else body, delimiter)
        is_wider = bool(rows) and Counter(map(len, rows)).most_common(1)[0][0] == len(names) + 1
        if is_wider and not all(line.endswith(delimiter + "\n") for line in body if line.strip()):  # R's row names
            names, positions = ["", *names], {name: place + 1 for name, place in positions.items()}
        _whole(source, number, [names], Layout(positions, None))
        rows = [row for row in rows if len(row) == len(names)]
        if "sentence" in names and not positions.keys() & {"ID", SENTENCE}:
            positions[SENTENCE] = names.index("sentence")
        _refuse_run_on(source, number, lines, rows, positions)
        layout = _with_habits(Layout(positions, len(names), delimiter, number, has_backslashes), rows)
        return replace(layout, metadata=_sentence_columns(names, rows, positions))
    return None


def _cells(lines: list[str], delimiter: str) -> list[list[str]]:
    if delimiter == "\t":
        rows = [[cell.strip('"') for cell in line.rstrip("\n").split("\t")] for line in lines]
    else:
        rows = []
        with suppress(csv.Error):
            rows += csv.reader(lines, delimiter=delimiter)
    return [row for row in rows if any(row)]


def _sentence_columns(names: list[str], rows: list[list[str]], positions: dict[str, int]) -> dict[str, int]:
    """The other columns of a table that never change within a sentence."""
    keys = [positions[name] for name in (DOCUMENT, SENTENCE) if name in positions]
    if SENTENCE not in positions:
        return {}
    sentences = [list(group) for _, group in groupby(rows, lambda row: [row[key] for key in keys])]
    return {
        name.strip(): place
        for place, name in enumerate(names)
        if place not in positions.values()
        and not _NO_METADATA.fullmatch(name.strip())
        and all(len({row[place] for row in sentence}) == 1 for sentence in sentences)
    }


def _is_standard(rows: list[list[str]]) -> bool:
    """Whether they have an ID and a HEAD, or a gap for it, where CoNLL-U has them."""
    numbered = [row for row in rows if row[0].strip().isdigit()]
    row = next((row for row in numbered if len(row) >= 8), None)
    if row is None or 2 * len(numbered) < len(rows) or _is_conll_2009(row):  # a word, too, may be a number
        return False
    return row[6] in ("_", "") or row[6].lstrip("-")[:1].isdigit()


def _is_conll_2009(row: list[str]) -> bool:
    return len(row) >= 12 and row[0].isdigit() and not row[6].isdigit() and (row[8].isdigit() or row[9].isdigit())


def _is_conllu_plus(declared: list[str]) -> bool:
    return {"ID", "LEMMA", "UPOS", "HEAD", "DEPREL"} <= {name.upper() for name in declared}


def _refuse_by_name(source: Source, line: int, row: list[str]) -> None:
    if _is_conll_2009(row):
        given = (row[2] != "_", row[4] != "_", row[6] != "_", row[8].isdigit(), row[8].isdigit())
        pairs = zip(("lemma", "xpos", "feats", "head", "deprel"), given, strict=True)
        columns = ",".join(f"{name},_" if is_given else f"_,{name}" for name, is_given in pairs)
        cause = "this is CoNLL-2009, which has a given and a predicted column of each kind"
        raise InputError(source.name, line, cause, f"Choose among them with --columns id,form,{columns}")
    if _NGRAM.match("\t".join(row)):
        remedy = (
            "Turn them into a table for `depstore import-counts`, with the script under 'Other layouts' in the manual."
        )
        raise InputError(source.name, line, "these are syntactic n-grams, which hold counts and no sentences", remedy)


def _refuse_run_on(
    source: Source, line: int, lines: list[str], rows: list[list[str]], positions: dict[str, int]
) -> None:
    """If nothing parts the sentences, every HEAD would point into the first one."""
    if positions.keys() & {"ID", SENTENCE}:
        return
    is_root = [row[positions["HEAD"]] == "0" or row[positions["DEPREL"]].lower() == "root" for row in rows]
    if sum(is_root) < 2 or any(map(_SENTENCE_END.fullmatch, lines[line:-1])):
        return
    remedy = "Add a column of the words' numbers (token_id) or of the sentences' (sentence_id), or blank lines."
    raise InputError(source.name, line, "nothing shows where a sentence ends", remedy)


def _whole(source: Source, line: int, rows: list[list[str]], layout: Layout) -> list[list[str]]:
    needed = max(layout.positions.values()) + 1
    whole = [row for row in rows if len(row) >= needed]
    if source.columns and not whole:
        cause = f"the line has {len(rows[0])} columns, where --columns names {needed}"
        raise InputError(source.name, line, cause, NAME_THE_COLUMNS)
    return whole


def _with_habits(layout: Layout, rows: list[list[str]]) -> Layout:
    """Add what the values show: how words are numbered, their tagset, and whether lemmas end in a tag."""
    columns = {name: [row[place] for row in rows] for name, place in layout.positions.items()}
    fields = [name for name in ("UPOS", "XPOS") if name in columns]
    place, tagset = best_tagset(dict(enumerate(map(columns.__getitem__, fields)))) or (0, UNIVERSAL)
    lemmas = columns.get("LEMMA", [])
    return replace(
        layout,
        first_id=0 if columns.get("ID", [])[:1] == ["0"] and columns["ID"][1:2] != ["2"] else 1,
        tagset=None if tagset == UNIVERSAL else tagset,
        tags_from=fields[place],
        has_lempos=sum(bool(_LEMPOS.fullmatch(lemma)) for lemma in lemmas) > 0.9 * len(lemmas),
    )


def _is_plain(layout: Layout, rows: list[list[str]]) -> bool:
    number, head, label = (layout.positions[name] for name in ("ID", "HEAD", "DEPREL"))
    has_odd_root = any(row[label].lower() == "root" and row[head] in (row[number], "-1") for row in rows)
    return not (has_odd_root or layout.tagset or layout.has_lempos or layout.tags_from != "UPOS" or not layout.first_id)
