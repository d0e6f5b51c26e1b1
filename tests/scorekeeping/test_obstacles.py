"""Locks, folders and disks that stand in the way of a save."""

import builtins
import errno
import os
from pathlib import Path

import pytest
from fasteners import InterProcessLock

from tests.helpers import record, run
from tests.openings import TOWN
from thorganby_cli.record import writer

PLACE = {"type": "place", "player": "Ann", "at": "B5"}
WRITERS = [["add", "f5"], ["undo"], ["pin"], ["fix", "--line", 2, "--with", "c5", "--why", "x"]]


@pytest.fixture
def file(saved, monkeypatch):
    monkeypatch.setattr(writer, "RETRY_SECONDS", 0.05)
    return saved(TOWN, PLACE)


def failing(code):
    def fail(*args):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.fixture(params=["foreign lock", "read-only folder", "no locks"])
def cause(request, file, monkeypatch):
    """Permissions do not stop root, so the refusals are simulated."""
    real_open, real_access = open, os.access
    if request.param == "foreign lock":
        Path(".game.jsonl.lock").touch()

        def refusing(path, *args, **options):
            return (failing(errno.EACCES) if ".lock" in str(path) else real_open)(path, *args, **options)

        monkeypatch.setattr(builtins, "open", refusing)
        return ".game.jsonl.lock belongs to another user"
    if request.param == "read-only folder":
        monkeypatch.setattr(os, "access", lambda path, mode: real_access(path, mode) and os.path.isfile(path))
        return f"its folder, {os.path.realpath('.')}, is read-only"
    monkeypatch.setattr(InterProcessLock, "trylock", failing(errno.ENOLCK))
    return "its disk does not allow locks"


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_what_stops_the_lock_is_named(file, cause, command):
    before = sorted(os.listdir())
    done = run(command[0], file, *command[1:])
    assert (done.status, Path(file).read_bytes(), sorted(os.listdir())) == (2, record(TOWN, PLACE), before)
    assert cause in done.stderr


def test_a_dry_run_needs_no_lock(file, cause):
    Path(file).chmod(0o444)
    done = run("fix", file, "--line", 2, "--with", "c5", "--why", "x", "--dry-run")
    assert (done.status, "on C5" in done.stdout) == (0, True)


def test_a_save_is_tried_again_while_another_program_has_the_record_open(file, monkeypatch):
    tries = [os.replace, failing(errno.EACCES), failing(errno.EACCES)]
    monkeypatch.setattr(os, "replace", lambda *paths: tries.pop()(*paths))
    assert (run("add", file, "f5").status, tries, os.listdir()) == (0, [], [file])
    assert b'"F5"' in Path(file).read_bytes()


def test_a_save_gives_up_after_a_moment(file, monkeypatch):
    monkeypatch.setattr(os, "replace", failing(errno.EACCES))
    assert (run("add", file, "f5").status, os.listdir()) == (2, [file])
    assert Path(file).read_bytes() == record(TOWN, PLACE)


def test_what_the_other_program_saves_meanwhile_is_kept(file, monkeypatch):
    def saved_by_an_editor(*paths):
        Path(file).write_bytes(record(TOWN))
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "replace", saved_by_an_editor)
    assert "saved by another program" in run("add", file, "f5").stderr


@pytest.mark.parametrize("supported", [True, False])
def test_macos_is_asked_to_reach_the_disk(file, monkeypatch, supported):
    fcntl, calls = pytest.importorskip("fcntl"), []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(
        fcntl, "fcntl", (lambda _, how: calls.append(how)) if supported else failing(errno.ENOTSUP)
    )
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("fsync"))
    assert run("add", file, "f5").status == 0
    assert calls == [51 if supported else "fsync"] * 2  # the record, then its folder
