"""The manual's examples, and the outputs that it shows for them.

A `python`, `sh` or `sql` block is run, unless the line above it is `<!-- not run -->`. If it prints anything, the next
block must be a `text` block with that output. There `…` stands for what varies within a line, such as seconds or a
path, and a line of only `…` stands for lines that were left out.

`DEPSTORE_REFRESH_DOCS=1 pytest tests/test_docs.py` rewrites the outputs that are missing or wrong.
"""

import io
import re
import subprocess
from contextlib import redirect_stdout

GAP = "…"
MOST_LINES = 14
"""A refreshed output is cut to so many."""
EXAMPLE = re.compile(
    r"(?<!<!-- not run -->\n)^(?P<block>```(?P<language>python|sql|sh)\n(?P<code>.*?)^```)$"
    r"(?:\n+```text\n(?P<shown>.*?)^```$)?",
    re.MULTILINE | re.DOTALL,
)
_VARYING = re.compile(r"(?<= in )[\d.]+(?= s\b)|/tmp/[\w.-]+|(?<=\.\d{3})\d{4,}")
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
