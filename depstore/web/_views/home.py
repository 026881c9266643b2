"""A corpus's first page."""

from functools import cached_property
from typing import Any

from depstore import Completion, Table
from depstore.web._views.view import View

_WORDS = 200


class Home(View):
    template = "home.html"
    tables = ("words", "info")

    @cached_property
    def words(self) -> Table[Completion]:
        return self.corpus.completions("", _WORDS)

    @cached_property
    def info(self) -> Table[Any]:
        return self.store.info(self.corpus.name)
