"""Running `serve` on loopback, and opening its pages."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread
from unittest.mock import patch

import uvicorn

from thorganby_cli.referee.replay import Replay
from thorganby_cli.serving.app import application
from thorganby_cli.serving.links import SCOREKEEPER, SCREEN, Links
from thorganby_cli.serving.table import Served

PHONE, LAPTOP = {"width": 390, "height": 720}, {"width": 1366, "height": 657}
STATE_FOLDER_VARIABLES = ("XDG_STATE_HOME", "HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")  # Linux, macOS, Windows


@contextmanager
def serving(path, *options):
    """Yield the links. The key is kept in the folder `state`, beside the record's folder."""
    state = str(path.parent.parent / "state")
    command = [sys.executable, "-m", "thorganby_cli", "serve", path, "--json", "--port", "0", *options]
    environment = os.environ | dict.fromkeys(STATE_FOLDER_VARIABLES, state)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as server:
        try:
            first = server.stdout.readline()
            assert first, server.stderr.read()
            yield json.loads(first)
        finally:
            server.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
            _, errors = server.communicate(timeout=20)
            assert b"Traceback" not in errors, errors.decode()


@contextmanager
def serving_in_process(path):
    """As `serving`, from a thread. It starts sooner, and `make mutants` can reach it."""
    with patch("thorganby_cli.serving.links.user_state_path", return_value=path.parent / "state"):
        links = Links(str(path))
    referee = Replay(path.read_bytes()).referee
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host, names = f"127.0.0.1:{listener.getsockname()[1]}", list(referee.state.names)
        app = application(
            Served(str(path), links, referee.game, len(names)), referee.game, len(names), [host]
        )
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
        (thread := Thread(target=server.run, args=([listener],))).start()
        table, keeper, *seats = (
            f"http://{host}/{links.token(role)}" for role in (SCREEN, SCOREKEEPER, *range(len(names)))
        )
        try:
            yield {"table": table, "scorekeeper": keeper, "players": dict(zip(names, seats, strict=True))}
        finally:
            server.should_exit = True
            thread.join()


def opened(browser, link, size=PHONE):
    page = browser.new_context(viewport=size, has_touch=size is PHONE).new_page()
    page.errors = []
    page.on("pageerror", page.errors.append)
    page.goto(link)
    page.wait_for_selector("#top h1, #trouble p")
    return page


def tap(page, selector, text=None):
    """Tap, and wait until the page has its answer."""
    with page.expect_response(lambda response: response.url.endswith("/view")):
        page.locator(selector, has_text=text).first.click()
    page.evaluate("queue")
