"""Each script, in its real shell."""

import os
import subprocess

import pexpect
import pytest

from tests.helpers import needs, run

COMPLETED = {
    "thorganby chec": "check",
    "thorganby --vers": "--version",
    "thorganby check --kee": "--keep-going",
    "thorganby check --strict game.jsonl gam": "game.jsonl",
    "thorganby check --require pi": "pinned",
    "thorganby check --junit gam": "game.jsonl",
    "thorganby diff gam": "game.jsonl",
    "thorganby export --table sc": "scores",
    "thorganby rules di": "diff",
    "thorganby rules diff gam": "game.jsonl",
    "thorganby rules check --kee": "--kee",
    "thorganby rules export --game lit": "little-town",
    "thorganby schema --game=lit": "--game=little-town",
    "thorganby schema --game gam": "gam",
    "thorganby explain cannot-p": "cannot-pay",
    "thorganby completion z": "zsh",
}


def script(shell, saved, name):
    saved()
    with open(name, "w") as file:
        file.write(run("completion", shell).stdout)


@pytest.mark.parametrize(
    ("command", "setup"),
    [
        pytest.param("bash --norc", "source ./_thorganby", marks=needs("bash")),
        pytest.param("zsh -f", "autoload compinit; compinit -uD; source ./_thorganby", marks=needs("zsh")),
        pytest.param("zsh -f", "fpath+=$PWD; autoload compinit; compinit -uD", marks=needs("zsh")),
    ],
)
def test_tab_completes(saved, command, setup):
    script(command.split()[0], saved, "_thorganby")
    env = {"PATH": os.environ["PATH"], "HOME": os.getcwd(), "TERM": "dumb", "PS1": "ready> "}
    with pexpect.spawn(command, env=env, encoding="utf-8", timeout=60) as shell:
        shell.delaybeforesend = None
        shell.expect_exact("ready> ")
        shell.sendline(f'{setup}; thorganby() {{ echo "last"="${{@: -1}}"; }}')
        completed = {}
        for typed in COMPLETED:
            shell.expect_exact("ready> ")
            shell.sendline(f"{typed}\t")
            shell.expect(r"last=(\S*)\r")
            completed[typed] = shell.match[1]
    assert completed == COMPLETED


@needs("fish")
def test_fish_completes(saved):
    script("fish", saved, "thorganby.fish")
    asking = (
        "source thorganby.fish; for typed in $argv; echo (complete -C $typed | string split -f1 \\t); end"
    )
    env = {"PATH": os.environ["PATH"], "HOME": os.getcwd()}
    done = subprocess.run(["fish", "-N", "-c", asking, *COMPLETED], env=env, capture_output=True, text=True)
    assert done.stderr == ""
    offered = zip(COMPLETED, done.stdout.splitlines(), strict=True)
    assert {typed: words or typed.split()[-1] for typed, words in offered} == COMPLETED


def test_an_unknown_shell_is_status_2():
    assert run("completion", "tcsh")[:2] == (2, "")
