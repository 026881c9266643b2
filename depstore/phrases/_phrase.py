"""A phrase as a graph of words and dependencies, whatever it was written or parsed as."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from depstore._ids import DOWN, UP
from depstore._words import SPACES, Word

MOST_DEPENDENCIES = 10_000


class Entry(NamedTuple):
    """A word as a corpus has it."""

    id: int
    word: Word
    space: int
    tokens: int
    contexts: int

    @property
    def space_name(self) -> str:
        return SPACES[self.space]


class Link(NamedTuple):
    """A dependency between two nodes. `relation` is the corpus's id for `name`, or -1 if it has none."""

    name: str
    relation: int
    head: int
    dependent: int

    @property
    def sides(self) -> tuple[tuple[int, "Branch"], tuple[int, "Branch"]]:
        """The head and then the dependent, each with the link as it sees it."""
        return (self.head, Branch(self, DOWN, self.dependent)), (self.dependent, Branch(self, UP, self.head))


class Branch(NamedTuple):
    """A link as one of its two nodes sees it: the context that it gives that node."""

    link: Link
    direction: int
    other: int


@dataclass
class Phrase:
    """Nodes are numbered from 0. An unknown word's entry is None.

    Links are as notation lists them, or in the order of their dependents in a sentence.
    """

    entries: tuple[Entry | None, ...]
    links: tuple[Link, ...] = ()
    top: int | None = None
    """The syntactic head, where a parse shows it. The head of a relative clause is a dependent in the graph."""

    known_links: list[Link] = field(init=False, compare=False)
    """Those between two known words."""
    nodes: list[int] = field(init=False, compare=False)
    """The known nodes, the phrase's head first and then the other nodes that depend on none."""

    def __post_init__(self) -> None:
        entries = self.entries
        self.known_links = links = [link for link in self.links if entries[link.head] and entries[link.dependent]]
        heads, dependents = {link.head for link in links}, {link.dependent for link in links}
        self.nodes = [node for node, entry in enumerate(entries) if entry]
        self.nodes.sort(
            key=lambda node: (node != self.top, node in dependents, node not in heads and node not in dependents)
        )

    def entry(self, node: int) -> Entry:
        entry = self.entries[node]
        assert entry is not None, "only known words are composed"
        return entry

    def ids_of(self, link: Link) -> tuple[int, int, int]:
        """The corpus's ids for a link's head, relation and dependent."""
        return self.entry(link.head).id, link.relation, self.entry(link.dependent).id

    @cached_property
    def branches(self) -> dict[int, list[Branch]]:
        branches: dict[int, list[Branch]] = defaultdict(list)
        for link in self.known_links:
            for node, branch in link.sides:
                branches[node].append(branch)
        return branches
