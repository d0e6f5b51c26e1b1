"""`serve`: pages on which the players enter their own moves."""

import io
import socket
import sys
from contextlib import redirect_stdout, suppress
from typing import Annotated

from typer import Option

from thorganby_cli.cli import output
from thorganby_cli.cli.commands.new import begin
from thorganby_cli.cli.options import RecordToWrite, Sets
from thorganby_cli.cli.refusals import print_invalid
from thorganby_cli.cli.setup_options import Edition, GameName, Players, RulesFile, with_setup_options
from thorganby_cli.engine.diagnostics import CannotRun
from thorganby_cli.record.source import read_file
from thorganby_cli.referee.replay import Replay
from thorganby_cli.render.text import Heading
from thorganby_cli.scorekeeping.logbook import InvalidRecord, is_unstarted

_LOOPBACK = "127.0.0.1"
_LINKS_ARE_KEYS = "The links are keys, and travel unencrypted: use a network that you trust."


@with_setup_options
def serve(
    file: RecordToWrite,
    lan: Annotated[
        bool, Option("--lan", help="Let phones on the same network in. Without it, only this computer.")
    ] = False,
    port: Annotated[
        int,
        Option(
            min=0,
            max=65535,
            metavar="N",
            show_default=False,
            help="By default, or with 0: the last one, or any that is free.",
        ),
    ] = 0,
    new_links: Annotated[
        bool, Option("--new-links", help="Make the links given out so far stop working.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print the links as one line of JSON.")] = False,
    game: GameName = None,
    players: Players = None,
    edition: Edition = None,
    rules: RulesFile = None,
    sets: Sets = None,
    **setup: str | None,
) -> int:
    """Let the players enter their own moves, on their phones.

    It prints a link and a QR code for each player, for the scorekeeper and for a shared screen. Every move
    is saved at once, and other commands can work on the record meanwhile. After Ctrl-C, run it again, and
    the same links work. If the file does not exist, it starts a game, as `new` does.

    \b
    Example:
      thorganby serve game.jsonl --lan --game thorganby --players Ann,Bo,Cy
    """
    # Imported here, so that listing the commands loads no web server.
    import uvicorn

    from thorganby_cli.serving.app import application
    from thorganby_cli.serving.links import SCOREKEEPER, SCREEN, Links
    from thorganby_cli.serving.table import Served

    if is_new := is_unstarted(file):
        options = {"game": game, "players": players, **setup}
        given = {option: answer for option, answer in options.items() if answer is not None}
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            if status := begin(file, given, edition, rules, sets, asks_all=not given):
                return status
    replay = Replay(read_file(file), file)
    if not (referee := replay.referee):
        return print_invalid(InvalidRecord(replay))
    links = Links(file, afresh=is_new or new_links)
    with _listening("" if lan else _LOOPBACK, port, links.port) as listener:
        links.keep(port=listener.getsockname()[1])
        address = _lan_address() if lan else _LOOPBACK
        hosts = [f"{name}:{links.port}" for name in (address, _LOOPBACK, "localhost")]
        table, scorekeeper, *seats = (
            f"http://{hosts[0]}/{links.token(role)}"
            for role in (SCREEN, SCOREKEEPER, *range(len(referee.state.names)))
        )
        by_name = dict(zip(referee.state.names, seats, strict=True))
        if as_json:
            output.show_json({"table": table, "scorekeeper": scorekeeper, "players": by_name})
        else:
            for title, link in (
                ("The shared screen", table),
                ("The scorekeeper", scorekeeper),
                *by_name.items(),
            ):
                output.show([Heading(title), link, *_qr_code(link), ""])
        output.flush()
        output.warn(
            [_LINKS_ARE_KEYS if lan else "Only this computer can open these links. For phones, add --lan."]
        )
        served = Served(file, links, referee.game, len(seats))
        app = application(served, referee.game, len(seats), hosts)
        config = uvicorn.Config(
            app,
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    return 0


def _listening(host: str, asked: int, last: int) -> socket.socket:
    try:
        return socket.create_server((host, asked or last))
    except OSError as error:
        if asked or not last:
            raise CannotRun(f"cannot listen on port {asked}: {error.strerror}") from None
    output.warn([f"Port {last} is in use, so the links have changed. Is this record being served already?"])
    return socket.create_server((host, 0))


def _lan_address() -> str:
    """This computer's address on its network. Connecting a UDP socket chooses a route, and sends nothing."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # an address that is reserved for examples
        except OSError:
            output.warn(["This computer seems to be on no network, so only it can open the links."])
            return _LOOPBACK
        return str(probe.getsockname()[0])


def _qr_code(link: str) -> list[str]:
    import segno

    segno.make(link, error="l", micro=False).terminal(drawn := io.StringIO(), border=2, compact=True)
    return drawn.getvalue().splitlines()
