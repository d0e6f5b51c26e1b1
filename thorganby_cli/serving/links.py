"""A served record's links, and all else that must outlast a restart, kept in the user's state folder."""

import hmac
import os
import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256
from tempfile import NamedTemporaryFile

import msgspec
from platformdirs import user_state_path

from thorganby_cli.engine.diagnostics import CannotRun

SCREEN, SCOREKEEPER = "table", "scorekeeper"
Role = int | str
"""Whose link it is: a player's seat, the shared `SCREEN` or the `SCOREKEEPER`."""
_TOKEN_BYTES = 18


def viewer_of(role: Role) -> int | None:
    """The seat whose secrets a link may be told. The scorekeeper may be playing, and so is told none."""
    return role if isinstance(role, int) else None


class _Kept(msgspec.Struct):
    key: bytes
    port: int = 0
    done: dict[int, str] = {}


class Links:
    def __init__(self, record: str, afresh: bool = False) -> None:
        """With `afresh`, the links that were given out for this file stop working."""
        folder = user_state_path("thorganby", appauthor=False) / "serve"
        self._file = folder / f"{sha256(os.fsencode(os.path.realpath(record))).hexdigest()[:32]}.json"
        self._kept = _Kept(secrets.token_bytes(32))
        if self._file.exists():
            try:
                kept = msgspec.json.decode(self._file.read_bytes(), type=_Kept)
            except msgspec.DecodeError:
                kept = None
            if kept is None and not afresh:
                raise CannotRun(
                    f"the key in {self._file} is damaged: add --new-links, and hand them out again"
                )
            if kept:
                self._kept = _Kept(self._kept.key, kept.port) if afresh else kept

    @property
    def port(self) -> int:
        """The port on which the record was last served, or 0."""
        return self._kept.port

    @property
    def done(self) -> dict[int, str]:
        """By seat, the point of the game at which the player last said that they were done."""
        return self._kept.done

    def keep(self, *, port: int | None = None, done: dict[int, str] | None = None) -> None:
        kept = _Kept(self._kept.key, port or self.port, self.done if done is None else done)
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=self._file.parent, delete=False) as file:  # only the user can read it
            file.write(msgspec.json.encode(kept))
        os.replace(file.name, self._file)
        self._kept = kept

    def signed(self, *parts: object) -> str:
        """A digest of the parts. Since it takes the key to make one, it gives nothing in them away."""
        digest = hmac.digest(self._kept.key, msgspec.msgpack.encode(parts), sha256)
        return urlsafe_b64encode(digest[:_TOKEN_BYTES]).decode()

    def token(self, role: Role) -> str:
        return self.signed("link", role)

    def role_of(self, token: str, seats: int) -> Role | None:
        roles: list[Role] = [SCREEN, SCOREKEEPER, *range(seats)]
        return next(
            (each for each in roles if hmac.compare_digest(self.token(each).encode(), token.encode())), None
        )
