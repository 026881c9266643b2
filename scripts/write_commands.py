#!/usr/bin/env python3
"""Rewrite docs/commands.md from the commands' own help."""

import inspect
from collections.abc import Collection
from pathlib import Path

import click

from depstore.cli import depstore

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
_OPENING = """# Commands

Each command calls the Python method of the same name. Results go to standard output, and progress and notes to
standard error. A command that only reads never creates a store. `scripts/load_corpus.py` is `depstore load`.
"""
_RECIPE = "the options of a [recipe](recipes.md)"


def _options(command: click.Command, leave_out: Collection[str | None]) -> str:
    context = click.Context(command)
    options = [each for each in command.params if isinstance(each, click.Option) and each.name not in leave_out]
    records = filter(None, (each.get_help_record(context) for each in options))
    rows = "".join("| `{}` | {} |\n".format(*(cell.replace("|", "\\|") for cell in record)) for record in records)
    return f"\n| Option | Meaning |\n| --- | --- |\n{rows}" if rows else ""


def page() -> str:
    shared = {each.name for each in depstore.params}
    recipe = {each.name for each in depstore.commands["similarity"].params if isinstance(each, click.Option)} - shared
    pieces = [_OPENING, "\nThese options may stand before or after any command:\n", _options(depstore, {"version"})]
    for name, command in sorted(depstore.commands.items()):
        usage = " ".join(command.collect_usage_pieces(click.Context(command))[1:])
        composes = name != "similarity" and recipe <= {each.name for each in command.params}
        text = (command.help or "").replace("\b\n", "")
        pieces.append(f"\n## {name}\n\n`{f'depstore {name} {usage}'.strip()}`\n\n{inspect.cleandoc(text)}\n")
        if composes:
            pieces.append(f"\nIt takes {_RECIPE}, as [similarity](#similarity) does.\n")
        pieces.append(_options(command, shared | recipe if composes else shared))
    return "".join(pieces)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
