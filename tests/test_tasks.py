"""Setting up .venv for `make demo` and `tools/tasks.py demo`."""

import os
import sys
import tomllib
import venv

import pytest

from tests.helpers import ROOT
from tools import tasks

OLD = "import sys; sys.version_info = (3, 9, 6); "


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """What the tasks would run, in a checkout that has no .venv."""
    ran = []
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.setattr(tasks, "PYTHON", tmp_path / tasks.PYTHON.relative_to(ROOT.resolve()))
    monkeypatch.setattr(tasks, "ROOT", tmp_path)
    monkeypatch.setattr(tasks, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(tasks, "run", lambda *command: ran.append(" ".join(map(str, command[2:]))))
    return ran


def test_the_oldest_python_is_the_one_that_the_package_requires():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["requires-python"] == ">={}.{}".format(*tasks.OLDEST)


def test_an_old_python_says_what_is_needed_and_leaves_nothing_behind(commands, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 9, 6))
        with pytest.raises(SystemExit, match=r"needs Python 3\.11 or later, and .* is 3\.9\."):
            tasks.main(["demo"])
    assert (commands, tasks.VENV.exists()) == ([], False)


@pytest.mark.parametrize("too_old", [False, True])
def test_only_a_venv_of_an_old_python_is_made_again(commands, monkeypatch, too_old):
    venv.create(tasks.VENV, symlinks=os.name == "posix")
    monkeypatch.setattr(tasks, "succeeds", lambda code, real=tasks.succeeds: real(OLD * too_old + code))
    tasks.make_venv()
    assert commands == [f"venv --clear {tasks.VENV}"] * too_old


def test_an_extra_is_installed_once_and_again_when_the_project_changes(commands):
    tasks.VENV.mkdir()
    tasks.install("test")
    tasks.install("test")
    assert commands == ["ensurepip", "pip install --quiet --editable .[test]"]
    os.utime(tasks.VENV / ".test", (0, 0))
    tasks.install("test")
    assert commands[2:] == commands[:2]
