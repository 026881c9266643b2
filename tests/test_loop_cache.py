"""A compiled loop is kept on disk for as long as all that went into it stays the same."""

import importlib
import sys

import pytest

LOOP = """
from depstore._arrays import kernel
from borrowed import STEP, Pair, scaled

@kernel
def loop(pair):
    return scaled(pair.first) + STEP
"""
BORROWED = """
from collections import namedtuple
from depstore._arrays import inlined

STEP, Pair = {step}, namedtuple("{name}", "first second")
{name} = Pair

@inlined
def scaled(number):
    return {factor} * number
"""


@pytest.fixture
def run_afresh(tmp_path, monkeypatch):
    """Import the loop as a new process would. Gives its result, and whether it came from the disk."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "looping.py").write_text(LOOP)

    def run(step=1, factor=2, name="Old"):
        (tmp_path / "borrowed.py").write_text(BORROWED.format(step=step, factor=factor, name=name))
        importlib.invalidate_caches()
        try:
            module = importlib.import_module("looping")
            return module.loop(module.Pair(10, 0)), bool(module.loop.stats.cache_hits)
        finally:
            del sys.modules["looping"], sys.modules["borrowed"]

    return run


def test_a_loop_follows_the_helpers_constants_and_classes_of_other_files(run_afresh):
    assert [run_afresh(), run_afresh()] == [(21, False), (21, True)]
    assert run_afresh(step=2) == (22, False)
    assert run_afresh(factor=3) == (31, False)
    assert [run_afresh(name="New"), run_afresh(name="New")] == [(21, False), (21, True)]
