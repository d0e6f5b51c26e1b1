"""Commands that are printed for people to copy."""

import re
import subprocess
import sys

_NEEDS_NO_QUOTES = re.compile(r"[\w./:+-][\w./:+=-]*")
_SAFE_IN_DOUBLE_QUOTES = re.compile(r'[^"$`\\!%\u201c-\u201e]*')


def command_line(words: list[str]) -> str:
    return " ".join(map(_quoted, words))


def command_on(command: str, file: str, *rest: str) -> str:
    """One of our commands, on a file. A name that starts with a dash must not pass for an option."""
    path = "FILE" if file == "-" else f"./{file}" if file.startswith("-") else file
    return command_line(["thorganby", *command.split(), path, *rest])


def _quoted(word: str) -> str:
    """Double quotes are the only ones that bash, zsh, fish, PowerShell and cmd all know."""
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    if _SAFE_IN_DOUBLE_QUOTES.fullmatch(word):
        return f'"{word}"'
    if sys.platform == "win32":
        # The space gets it quotes. Without them cmd splits a path at &, and Git Bash drops its backslashes.
        return subprocess.list2cmdline([f" {word}"]).replace(" ", "", 1)
    # Unlike `shlex.quote`, this keeps backslashes out of the quotes, where fish reads them differently.
    return "'" + re.sub(r"['\\]", lambda found: f"'\\{found[0]}'", word) + "'"
