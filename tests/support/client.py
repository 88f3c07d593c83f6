"""A keep-alive client that holds every reply against the API's description."""
import functools
import http.client
import json
import urllib.parse

from support.contract import check_reply
from support.program import PATIENCE


def quote(name):
    """An id as one segment of a URL."""
    return urllib.parse.quote(name, safe="")


class Reply:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()

    @functools.cached_property
    def json(self):
        return json.loads(self.body)

    def __getitem__(self, member):
        return self.json[member]


class Client:
    """For one thread. `body` is bytes or a JSON value, and other keywords are query parameters.

    `expect` is a status or a tuple of them; by default any 2xx. `check=False` skips the schema, which is slow.
    """

    def __init__(self, port, token=None):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def request(self, method, target, body=None, *, expect=None, headers=None, check=True, **query):
        if query:
            spelt = {name: str(value).lower() if isinstance(value, bool) else value for name, value in query.items()}
            target += ("&" if "?" in target else "?") + urllib.parse.urlencode(spelt, doseq=True)
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        self.connection.request(method, target, body, {**self.headers, **(headers or {})})
        reply = Reply(self.connection.getresponse())
        wanted = range(200, 300) if expect is None else expect if isinstance(expect, tuple) else (expect,)
        assert reply.status in wanted, f"{method} {target}: {reply.status} {reply.body[:1000]}"
        if check:
            check_reply(method, target, reply)
        return reply

    get = functools.partialmethod(request, "GET")
    put = functools.partialmethod(request, "PUT")
    post = functools.partialmethod(request, "POST")
    delete = functools.partialmethod(request, "DELETE")

    def close(self):
        self.connection.close()
