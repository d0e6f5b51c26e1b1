"""The web application: who gets in, and the few requests that a page makes."""

from collections.abc import Awaitable, Callable, Collection
from typing import TypeVar

import msgspec
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from thorganby_cli.games.definition import AnyGame
from thorganby_cli.serving import acts, pages
from thorganby_cli.serving.links import SCOREKEEPER, SCREEN, Role, viewer_of
from thorganby_cli.serving.table import Served

T = TypeVar("T")
LARGEST_REQUEST = 16 << 10
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}
Handler = Callable[[Request, Role], Awaitable[Response]]


class _Barred(Exception):
    def __init__(self, status: int, why: str) -> None:
        super().__init__(why)
        self.status = status


class _Posted(msgspec.Struct, forbid_unknown_fields=True):
    act: acts.Act
    seat: int | None = None
    """For whom the scorekeeper acts."""


async def _body(request: Request, kind: type[T]) -> T:
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise _Barred(415, "Send JSON.")
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_REQUEST:
            raise _Barred(413, "The request is too large.")
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise _Barred(400, "The request cannot be read.") from None


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


class _Application:
    """The handlers never wait while they read or write the record, so they run one at a time."""

    def __init__(self, served: Served, game: AnyGame, seats: int, hosts: Collection[str]) -> None:
        self._served, self._game, self._seats, self._hosts = served, game, seats, hosts

    def guarded(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            try:
                response = await handler(request, self._role_of(request))
            except _Barred as barred:
                response = PlainTextResponse(str(barred), barred.status)
            except ClientDisconnect:
                response = Response(status_code=400)
            response.headers.update(_HEADERS)
            return response

        return endpoint

    def _role_of(self, request: Request) -> Role:
        host = request.headers.get("host", "").lower()
        if host not in self._hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            raise _Barred(403, "Use the link that `thorganby serve` printed.")
        if (role := self._served.links.role_of(request.path_params.get("token", ""), self._seats)) is None:
            raise _Barred(404, "This link is not one of this game's. Ask the scorekeeper for yours.")
        if int(request.headers.get("content-length", 0)) > LARGEST_REQUEST:
            raise _Barred(413, "The request is too large.")
        return role

    def _seat_for(self, role: Role, seat: int | None) -> int | None:
        if role == SCOREKEEPER and (seat is None or 0 <= seat < self._seats):
            return seat
        if seat not in (None, role):
            raise _Barred(403, "This link is not for that seat.")
        return viewer_of(role)

    async def page(self, request: Request, role: Role) -> Response:
        return HTMLResponse(pages.shell(self._game, role, self._served.links.token(role)))

    async def script(self, request: Request, role: Role) -> Response:
        return Response((pages.TEMPLATES / "live.js").read_bytes(), media_type="text/javascript")

    async def style(self, request: Request, role: Role) -> Response:
        return Response(pages.style(self._game), media_type="text/css")

    async def version(self, request: Request, role: Role) -> Response:
        return _json(self._served.now()[0])

    async def view(self, request: Request, role: Role) -> Response:
        asked = await _body(request, pages.Asked)
        self._seat_for(role, asked.seat)
        return _json(pages.shown(self._served, self._game, role, asked))

    async def act(self, request: Request, role: Role) -> Response:
        posted = await _body(request, _Posted)
        if role == SCREEN or (role != SCOREKEEPER and not isinstance(posted.act, acts.SeatAct)):
            raise _Barred(403, "This link cannot do that.")
        seat = self._seat_for(role, posted.seat)
        try:
            acts.perform(self._served, posted.act, seat, viewer_of(role))
        except acts.NotWritten as refused:
            return _json({"message": pages.message(self._game, refused.message, refused.offers)})
        return _json({"message": ""})

    async def nothing(self, request: Request, role: Role) -> Response:
        raise _Barred(404, "There is no such page.")


def application(served: Served, game: AnyGame, seats: int, hosts: Collection[str]) -> Starlette:
    """`hosts` are the values of the Host header that are accepted, each with its port."""
    app = _Application(served, game, seats, hosts)
    routes = [
        ("/{token}", app.page, "GET"),
        ("/{token}/live.js", app.script, "GET"),
        ("/{token}/live.css", app.style, "GET"),
        ("/{token}/version", app.version, "GET"),
        ("/{token}/view", app.view, "POST"),
        ("/{token}/act", app.act, "POST"),
        ("/{path:path}", app.nothing, "GET"),
    ]
    return Starlette(
        routes=[Route(path, app.guarded(each), methods=[method]) for path, each, method in routes]
    )
