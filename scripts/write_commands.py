#!/usr/bin/env python3
"""Rewrite docs/commands.md from the commands' own help."""

from collections.abc import Collection
from pathlib import Path

import click

from depstore.cli import depstore

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
_OPENING = """# Commands

Each command calls the Python method of the same name, and `depstore COMMAND --help` explains its options. Results go to
standard output, and notes to standard error. A command that destroys something asks first, unless it has `--yes`.

Every command takes {shared}. `RECIPE` stands for [a recipe's options](recipes.md#options): {recipe}.

"""


def _options(command: click.Command) -> list[str]:
    """The long names of the options that its help lists."""
    options = (each for each in command.params if isinstance(each, click.Option) and not each.hidden)
    return ["/".join([max(each.opts, key=len), *each.secondary_opts]) for each in options]


def _listed(options: list[str]) -> str:
    *others, last = (f"`{each}`" for each in options)
    return f"{', '.join(others)} and {last}"


def _entry(command: click.Command, shared: Collection[str], recipe: Collection[str]) -> str:
    arguments = command.collect_usage_pieces(click.Context(command))[1:]
    options = [each for each in _options(command) if each not in shared]
    if set(recipe) <= set(options):
        options = [*(each for each in options if each not in recipe), "RECIPE"]
    usage = " ".join([str(command.name), *arguments, *(f"[{each}]" for each in options)])
    return f"- `{usage}`: {command.get_short_help_str(limit=200)}\n"


def page() -> str:
    shared = [each for each in _options(depstore) if each != "--version"]
    recipe = [each for each in _options(depstore.commands["similarity"]) if each not in shared]
    entries = (_entry(command, shared, recipe) for _, command in sorted(depstore.commands.items()))
    return _OPENING.format(shared=_listed(shared), recipe=_listed(recipe)) + "".join(entries)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
