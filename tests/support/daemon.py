"""A real daemon on a free port."""
import re
import signal
import subprocess
import tempfile
import time

from support.client import Client
from support.program import BINARY, PATIENCE, environment


class Daemon:
    """`api` is a client for it. As a context manager it insists on a clean exit."""

    def __init__(self, database, *arguments, token=None, env=None, binary=BINARY, **popen):
        self.database, self.token, self.popen = database, token, popen
        self.command = [str(binary), "serve", "--port", "0", *map(str, arguments)]
        self.command += ["--db", str(database)] if database else []
        self.env = environment(env)
        self.start()

    def start(self):
        self.messages = tempfile.TemporaryFile("a+")
        self.process = subprocess.Popen(self.command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                        stderr=self.messages, text=True, env=self.env, **self.popen)
        address = re.search(r"http://\S+:(\d+)", self.process.stdout.readline())
        assert address, self.log()
        self.url, self.port = address[0], int(address[1])
        self.api = Client(self.port, self.token)

    def log(self):
        self.messages.seek(0)
        return self.messages.read()

    def stop(self, how=signal.SIGTERM):
        if self.process.returncode is not None:
            return
        self.api.close()
        self.process.send_signal(how)
        try:
            code = self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.stdout.close()
        assert code == (-how if how == signal.SIGKILL else 0), self.log()

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self):
        self.stop()
        self.start()

    def memory(self, figure="VmRSS"):
        """Resident bytes; VmHWM is their peak."""
        with open(f"/proc/{self.process.pid}/status") as status:
            return 1024 * int(re.search(figure + r":\s*(\d+)", status.read())[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return result
