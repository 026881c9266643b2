"""The package's imports: no circle, none hidden in a function, and nothing heavy at the start."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import depstore
from depstore import _lazy
from tests.paths import ROOT

TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_bytes())
    for path in (ROOT / "depstore").rglob("*.py")
}


def imported_by(node):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        names = (f"{node.module}.{alias.name}" for alias in node.names)
        return [name if name in TREES else node.module for name in names]
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "_lazy":
        return [_lazy.MODULES[node.attr]]
    return []


def test_imports_make_no_circle_even_through_lazy_ones_or_those_for_types():
    """The package itself is left out: it only gathers the public names, which its last stages import from it."""
    graph = {name: {each for node in ast.walk(tree) for each in imported_by(node)} for name, tree in TREES.items()}
    graph["depstore._lazy"] = graph["depstore"] = set()
    order = list(TopologicalSorter(graph).static_order())
    assert (
        order.index("depstore.storage._catalog") < order.index("depstore.load._loading") < order.index("depstore.store")
    )


def test_no_function_imports_a_part_of_the_package():
    functions = [
        (name, node) for name, tree in TREES.items() for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)
    ]
    imports = [
        (name, module)
        for name, function in functions
        for node in ast.walk(function)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for module in imported_by(node)
    ]
    # The watchdog is a script of its own, which stays small while it waits.
    assert {name for name, module in imports if module.startswith("depstore")} == {"depstore.server._watchdog"}


def test_a_look_up_imports_nothing_heavy(sample, common_store):
    program = f"""import sys, depstore.cli
corpus = depstore.connect({common_store.url!r})["sample"]
corpus.preferences("drink", "obj"), corpus.sketch("drink"), corpus.examples("obj(drink, tea)")
print(corpus.concordance("coach runs team"), corpus.frames("run"), corpus.sketch("drink tea"))
print(*sys.modules)"""
    imported = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "depstore.corpus" in imported
    assert not imported & {"alembic", "flask", "numba", "numpy", "scipy", "sqlalchemy", "xopen"}


def test_every_public_name_exists():
    assert [name for name in depstore.__all__ if not hasattr(depstore, name)] == []
