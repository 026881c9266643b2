"""The `depstore` command. Each subcommand parses its arguments and calls the method of the same name."""

import atexit
import gc
import io
import sys
from typing import Any

import click

from depstore.cli import (
    _composing,
    _contextualizing,
    _evaluation,
    _events,
    _exporting,
    _loading,
    _rebuilding,
    _senses,
    _sentences,
    _server,
    _web,
    _words,
    _workbench,
)
from depstore.cli._options import shared_options
from depstore.errors import DepstoreError
from depstore.terminal import visible


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DepstoreError as error:
            raise click.ClickException(str(error)) from error
        except click.UsageError as error:  # it may repeat the file names that a shell's glob gave
            raise click.UsageError(visible(error.format_message()), error.ctx) from error


class _Name(click.types.StringParamType):
    """An empty value is most often a shell variable that was never set, so it must not stand for a default."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not str(value).strip():
            self.fail("it is empty. If a variable gives it, check that variable's value.", param, ctx)
        return super().convert(value, param, ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="depstore")
@shared_options
def depstore() -> None:
    """A semantic store on PostgreSQL: load parsed corpora, query preferences, compose phrases."""


for _module in (
    _loading,
    _rebuilding,
    _exporting,
    _words,
    _workbench,
    _sentences,
    _senses,
    _composing,
    _contextualizing,
    _evaluation,
    _events,
    _server,
    _web,
):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            depstore.add_command(_command)

for _command in (depstore, *depstore.commands.values()):
    for _parameter in _command.params:
        if _parameter.type is click.STRING and _parameter.nargs == 1:
            _parameter.type = _Name()


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    depstore(arguments, prog_name="depstore")


def run() -> None:
    """As a process. Imports make many objects and no garbage, and searching for it takes a third of their time."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    main()
