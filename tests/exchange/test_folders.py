"""Folders with links in them."""

import pytest

from depstore import InputError
from depstore.load._sources.files import find_sources


def found(path):
    sources, passed_over = find_sources(path)
    return [source.name for source in sources], passed_over


@pytest.mark.parametrize("pattern", ["", "**/*.conllu", "**/**/part?.conllu"])
def test_links_in_a_circle_are_not_followed(parts, tmp_path, pattern):
    folder = parts[0].parent
    (tmp_path / "part9.conllu").touch()
    for name, target in (("here", "."), ("again", folder), ("up", "..")):
        (folder / name).symlink_to(target)
    assert found(folder / pattern) == (list(map(str, parts)), [])


def test_a_link_to_another_folder_is_followed_once(parts, tmp_path):
    (links := tmp_path / "links").mkdir()
    for name in ("a", "b"):
        (links / name).symlink_to(parts[0].parent)
    (parts[0].parent / "back").symlink_to(links)
    assert found(links) == (list(map(str, parts)), [])


@pytest.mark.parametrize("target", ["gone", "notes.pdf"])
def test_a_broken_link_matters_only_if_it_would_be_loaded(parts, target):
    (link := parts[0].with_name("notes.pdf")).symlink_to(target)
    assert found(link.parent) == (list(map(str, parts)), [str(link)])
    link.rename(link.with_suffix(".conllu"))
    with pytest.raises(InputError, match=r"notes\.conllu: cannot be read"):
        found(link.parent)
