"""A page's requests, made without a browser."""

import json
import re
from html import unescape
from http.client import HTTPConnection
from urllib.parse import urlsplit


def request(link, path="", body=None, **headers):
    """The status and the text of the response. A body that is not bytes is sent as JSON."""
    url = urlsplit(link)
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    connection = HTTPConnection(url.netloc, timeout=30)
    try:
        method = "GET" if data is None else "POST"
        connection.request(method, url.path + path, data, {"Content-Type": "application/json"} | headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


class Visitor:
    def __init__(self, link, seat=None):
        self.link, self.seat = link, seat
        self.look()

    def look(self, draft=None, **tap):
        asked = {"seat": self.seat, "draft": draft, "round": self.shown["round"] if draft else 0, **tap}
        status, self.text = request(self.link, "/view", asked)
        assert status == 200, self.text
        self.shown = json.loads(self.text)
        return self

    def buttons(self, kind):
        """By label, what each button holds."""
        html = "".join(self.shown["parts"].values())
        found = re.findall(rf'<button[^>]*data-{kind}="([^"]*)"[^>]*>([^<]*)', html)
        return {unescape(label): json.loads(unescape(data)) for data, label in found}

    def tap(self, *things):
        """Each is a place, or the label of a choice."""
        for thing in things:
            if "/" in thing:
                self.look(self.shown["draft"], place=thing)
            else:
                self.look(self.buttons("draft")[thing])
        return self

    def send(self, act):
        """The message, which is empty if all went well."""
        act = {"seen": self.shown["version"], "round": self.shown["round"]} | act
        status, text = request(self.link, "/act", {"act": act, "seat": self.seat})
        assert status == 200, text
        self.look()
        return unescape(json.loads(text)["message"])

    def press(self, label="Confirm"):
        assert self.send(self.buttons("act")[label]) == ""
        return self

    def part(self, name):
        return unescape(self.shown["parts"][name])
