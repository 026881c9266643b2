"""The manual's examples, and the outputs that it shows for them.

A `python`, `sh` or `sql` block is run, unless the line above it is `<!-- not run -->`. If it prints anything, the next
block must be a `text` block with that output. There `…` stands for what varies within a line, such as seconds or a
path, and a line of only `…` stands for lines that were left out.

`DEPSTORE_REFRESH_DOCS=1 pytest tests/test_docs.py` rewrites the outputs that are missing or wrong.
"""

import io
import re
import shlex
import subprocess
from contextlib import redirect_stdout

from click.testing import CliRunner

from depstore.cli import depstore

GAP = "…"
MOST_LINES = 14
"""A refreshed output is cut to so many."""
EXAMPLE = re.compile(
    r"(?<!<!-- not run -->\n)^(?P<block>```(?P<language>python|sql|sh)\n(?P<code>.*?)^```)$"
    r"(?:\n+```text\n(?P<shown>.*?)^```$)?",
    re.MULTILINE | re.DOTALL,
)
_DEPSTORE_LINE = re.compile(r"^(depstore .*)$", re.MULTILINE)
_MAY_FAIL = " || true"
_VARYING = re.compile(r"(?<= in )[\d.]+(?= s\b)|/tmp/[\w./-]+(?=/)|(?<=\.\d{3})\d{4,}")
"""Seconds, temporary folders, and the last digits of a long number."""


def output_of(example, store, namespace):
    """What an example prints. A shell's standard error counts, and a query prints as in `depstore sql`."""
    code = example["code"]
    if example["language"] == "python":
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(code, "<example>", "exec"), namespace)
        return printed.getvalue()
    if example["language"] == "sql":
        result = store.sql(code)
        assert result or not result.columns, code
        return result.format() if result.columns else ""
    return "".join(_printed_by(part) for part in _DEPSTORE_LINE.split(code) if part.strip())


def _printed_by(code):
    """A `depstore` line runs in this process, since a new one would spend seconds on its imports."""
    if _DEPSTORE_LINE.fullmatch(code):
        arguments = shlex.split(code.removesuffix(_MAY_FAIL))[1:]
        result = CliRunner().invoke(depstore, arguments, catch_exceptions=False)
        assert (result.exit_code != 0) == code.endswith(_MAY_FAIL), code + result.output
        return result.output
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["sh", "-ec", code], encoding="utf-8", **streams)
    assert done.returncode == 0, code + done.stdout
    return done.stdout


def agrees(shown, printed):
    """`shown` is None where the page has no output. Gaps alone agree with nothing."""
    if shown is None:
        return not printed.strip()
    pattern = "".join(
        r"(?:.*\n)+" if line == GAP else ".*".join(map(re.escape, line.split(GAP))) + "\n" for line in _lines(shown)
    )
    has_text = bool(shown.replace(GAP, "").strip())
    return has_text and bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in _lines(printed))))


def with_output(example, printed):
    """The example, followed by its output if it has one."""
    lines = _lines(_VARYING.sub(GAP, printed))
    if len(lines) > MOST_LINES:
        lines = [*lines[: MOST_LINES - 1], GAP]
    return "\n".join([example["block"], "", "```text", *lines, "```"]) if lines else example["block"]


def _lines(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]
