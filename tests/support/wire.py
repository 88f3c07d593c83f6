"""Sockets, for what an HTTP library will not do."""
import http.client
import json
import socket

from support.client import Reply
from support.program import PATIENCE


def connect(port):
    return socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)


def head(method, target, **headers):
    """A request's first lines; `_` in a header's name is `-`."""
    lines = [f"{name.replace('_', '-')}: {text}" for name, text in {"Host": "localhost", **headers}.items()]
    return "\r\n".join([f"{method} {target} HTTP/1.1", *lines, "", ""]).encode()


def read_reply(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return Reply(response)


def is_closed(connection):
    """Waits for the other end to close or to send."""
    try:
        return connection.recv(1) == b""
    except ConnectionError:
        return True


class Listener:
    """An open event stream."""

    def __init__(self, port, target="/v1/events", **headers):
        self.connection = connect(port)
        self.connection.sendall(head("GET", target, **headers))
        self.response = http.client.HTTPResponse(self.connection)
        self.response.begin()

    def next_block(self):
        """The fields up to the next blank line, a comment under the name ""; None at the stream's end."""
        fields = {}
        while (line := self.response.readline().decode()) not in ("\n", ""):
            name, _, text = line.rstrip("\n").partition(": ")
            fields[name] = json.loads(text) if name == "data" else text
        return fields or None

    def next_event(self):
        while (block := self.next_block()) and "event" not in block:
            pass
        return block

    def close(self):
        self.response.close()
        self.connection.close()


def gauge(api, name):
    lines = api.get("/metrics", check=False).body.decode().splitlines()
    return float(next(line for line in lines if line.startswith(f"splitpin_{name} ")).rpartition(" ")[2])
