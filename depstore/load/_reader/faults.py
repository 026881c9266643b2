"""Saying what is wrong with a line of CoNLL-U, and how to mend it."""

from depstore._arrays import Array
from depstore.errors import InputError
from depstore.load import _limits
from depstore.load._reader.blocks import Block
from depstore.load._reader.layouts.layout import NAME_THE_COLUMNS, STANDARD_COLUMNS
from depstore.load._reader.scanner import Fault
from depstore.load._sources.files import ENCODING_REMEDY

_MEND = "Mend the line, or load the other sentences with --skip-bad."
_CUT = "Look for a stray tab or line break, or a file cut short."
_PARSE = "Run a dependency parser on the text first, or load raw text with --parse."
_EXPORT = "Export the parse as CoNLL-U: in CoreNLP, with -outputFormat conllu."
_WEB_PAGE = ("this is HTML, not CoNLL-U", "If a download failed, fetch the raw file again.")
_OTHER_FORMATS = {
    "version https://git-lfs": ("this is a Git LFS pointer, not CoNLL-U", "Fetch the corpus with `git lfs pull`."),
    "<!doctype html": _WEB_PAGE,
    "<html": _WEB_PAGE,
    "<?xml": ("this is XML with no tab-separated columns, not CoNLL-U", _EXPORT),
    "<": ("this is HTML, XML or a vertical file with no tab-separated columns", f"{_PARSE} {_EXPORT}"),
    "{": ("this is JSON, not CoNLL-U", _EXPORT),
    "[": ("this is JSON, not CoNLL-U", _EXPORT),
    "sentence #": ("this is CoreNLP's text output, not CoNLL-U", _EXPORT),
    "document: id=": ("this is CoreNLP's text output, not CoNLL-U", _EXPORT),
}


def describe(block: Block, line_ends: Array, fault: int, line: int) -> InputError:
    """The error for `fault` on a line of the block, counted from 0."""
    number, start = int(block.source_lines(line)), line_ends[line - 1] + 1 if line else 0
    text = block.data[start : min(line_ends[line], start + _limits.LINE_BYTES)]
    if block.width and text.isdigit():
        cause = f"the row has {int(text)} columns where {block.width} are expected"
        return InputError(block.source, number, cause, f"Look for a stray delimiter, quote or line break. {_MEND}")
    return InputError(block.source, number, *_explain(block.columns, Fault(fault), text, number))


def _explain(columns: tuple[str, ...], fault: Fault, raw: bytes, number: int) -> tuple[str, str]:
    text = raw.decode(errors="backslashreplace").removeprefix("\ufeff")
    cells = text.split("\t")
    row = dict(zip(columns, cells, strict=False))
    shown = {name: repr(value[:40]) for name, value in row.items()}

    if number == 1 and (raw.startswith(b"PK\3\4") or raw[257:262] == b"ustar"):
        return "this is a zip or tar archive, not CoNLL-U", "Load it from a local file whose name ends in .zip or .tar."
    if fault is Fault.ENCODING:
        return "the text is not in the UTF-8 encoding", ENCODING_REMEDY
    if fault is Fault.NUL:
        return "the line holds a NUL byte", f"{_MEND} If the file's encoding is UTF-16, pass --encoding utf-16-le."
    if fault is Fault.LONG_LINE:
        return f"the line is longer than the limit of {_limits.LINE_BYTES:,} bytes", "Check that the file is CoNLL-U."
    if fault is Fault.LONG_WORD:
        return f"a form or lemma is longer than the limit of {_limits.WORD_BYTES:,} bytes", _MEND
    if fault is Fault.LONG_SENTENCE:
        return f"the sentence is longer than the limit of {_limits.SENTENCE_WORDS:,} words", "Split the sentence."
    if fault is Fault.ENDLESS:
        limit = f"{_limits.SENTENCE_LINES:,} lines or {_limits.SENTENCE_BYTES:,} bytes"
        return f"no blank line ends the sentence within the limit of {limit}", "Check that the file is CoNLL-U."
    if "\r" in text.rstrip("\r") and len(cells) != len(columns):
        return "lines end in a bare carriage return", "Save the file with LF or CRLF line ends."
    if len(cells) == 1:
        return _not_a_row(text, number)
    if cells[0].strip().upper() == columns[0]:
        return "this is a header row", "Only the top of a file may have one: delete the line."
    if fault is Fault.COLUMNS or (len(cells) == len(columns) - 1 and fault in (Fault.ID, Fault.HEAD, Fault.UPOS)):
        expected = len(columns) if columns != STANDARD_COLUMNS or len(cells) != 10 else 8
        cause = f"the line has {len(cells)} tab-separated columns where {expected} are expected"
        return (
            cause,
            f"{_CUT} {_MEND} If no line is CoNLL-U: {NAME_THE_COLUMNS}",
        )
    if fault is Fault.ID:
        return f"ID {shown['ID']} is not a number", _MEND
    if fault is Fault.ID_ORDER and row["ID"] == "1":
        return "a new sentence starts with no blank line before it", "Put a blank line between sentences."
    if fault is Fault.ID_ORDER:
        return f"ID {row['ID']} is out of order: a word is missing or repeated", f"IDs run 1, 2, 3… {_MEND}"
    if fault is Fault.HEAD and row["HEAD"] in ("_", ""):
        return "the word has no HEAD, so the text is not parsed", _PARSE
    if fault is Fault.HEAD:
        return f"HEAD {shown['HEAD']} is not the number of a word", _MEND
    if fault is Fault.HEAD_RANGE:
        cause = f"HEAD {row['HEAD']} is past the last word of the sentence"
        return cause, f"Look for a stray blank line, or a file cut short. {_MEND}"
    if fault is Fault.CYCLE:
        return f"word {row['ID']} is its own head or ancestor, so the heads form a cycle", _MEND
    if fault is Fault.UPOS:
        cause = f"UPOS {shown['UPOS']} is not a Universal part-of-speech tag"
        return cause, "Export the corpus with tags such as NOUN and VERB in the UPOS column."
    if row["DEPREL"].strip() in ("_", ""):
        return "the word has no DEPREL", "Export the parse with its dependency labels."
    return f"DEPREL {shown['DEPREL']} is not a label", _MEND


def _not_a_row(text: str, number: int) -> tuple[str, str]:
    if number == 1:
        for start, explanation in _OTHER_FORMATS.items():
            if text.lstrip().lower().startswith(start):
                return explanation
    if text[:1].isdigit() and max(len(text.split()), text.count(","), text.count(";")) >= 8:
        return "the columns are not separated by tabs", "Save the file with one tab between columns."
    return f"{text[:40]!r} is neither a comment nor a word's tab-separated columns", (
        _PARSE if number == 1 else f"If a comment runs on to this line, start it with '#'. {_MEND}"
    )
