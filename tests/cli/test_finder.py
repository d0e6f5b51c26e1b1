import os

import pytest

from tests.helpers import posix, slashed
from thorganby_cli.cli.runner import find_records
from thorganby_cli.engine.diagnostics import CannotRun


def paths(*given):
    return [slashed(found.path) for found in find_records(list(given))]


def test_folders_are_searched_at_any_depth_in_any_case_and_by_name(saved):
    for name in ("f/z.jsonl", "f/m/deep/B.JSONL", "f/a.Jsonl", "f/notes.txt", "f/n.jsonl/c.jsonl"):
        saved(name=name)
    assert paths("f") == ["f/a.Jsonl", "f/m/deep/B.JSONL", "f/n.jsonl/c.jsonl", "f/z.jsonl"]


def test_a_named_file_may_have_any_suffix_and_keeps_its_place(saved):
    assert paths(saved(name="z.txt"), saved(name="a.jsonl")) == ["z.txt", "a.jsonl"]


@posix
def test_each_file_comes_once_in_spite_of_links_and_loops(saved):
    saved(name="f/a.jsonl")
    os.symlink("a.jsonl", "f/b.jsonl")
    os.symlink("..", "f/up")
    os.symlink("self", "f/self")
    assert paths("f/a.jsonl", "f", "./f/a.jsonl") == ["f/a.jsonl"]


@posix
def test_what_cannot_be_read_is_reported_and_the_search_goes_on(saved, monkeypatch):
    saved(name="f/locked/a.jsonl")
    saved(name="f/z.jsonl")
    os.symlink("nowhere", "f/broken.jsonl")
    os.mkfifo("f/pipe.jsonl")
    scandir = os.scandir

    def refusing(folder):  # permissions do not stop root
        if folder == "f/locked":
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)
    assert [found.problem for found in find_records(["f"])] == [
        "cannot read f/broken.jsonl: No such file or directory",
        "cannot read f/locked: Permission denied",
        "cannot read f/pipe.jsonl: it is not an ordinary file",
        "",
    ]


def test_finding_nothing_is_an_error(saved):
    saved(name="f/notes.txt")
    with pytest.raises(CannotRun, match=r"there is no record in f"):
        paths("f")
