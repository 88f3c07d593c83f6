"""docker/nginx.conf, as shipped, in front of two daemons."""
import http.client
import json
import os
import shutil
import socket
import ssl
import subprocess

from support.client import Client
from support.daemon import Daemon, wait_until
from support.program import PATIENCE, TOP
from support.samples import ARM, ARM_DRAG

TOKEN = "team-token"


def start_nginx(folder, main, replica):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=splitpin.example",
                    "-keyout", folder / "key.pem", "-out", folder / "certificate.pem"], check=True, capture_output=True)
    site = (TOP / "docker/nginx.conf").read_text()
    for shipped, here in ((":7745;", f":{main.port};"), (":7746;", f":{replica.port};"), ("/etc/splitpin", folder),
                          ("listen 443", f"listen 127.0.0.1:{port}")):
        site = site.replace(shipped, str(here))
    spools = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {spools}\n{site} }}")
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    nginx = subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"])
    wait_until(lambda: nginx.poll() is not None or (folder / "pid").exists())
    return nginx, port


def browser(port):
    """A client that calls as the editor's page would."""
    client = Client(port, TOKEN)
    unverified = ssl.create_default_context()
    unverified.check_hostname, unverified.verify_mode = False, ssl.CERT_NONE
    client.connection = http.client.HTTPSConnection("127.0.0.1", port, timeout=PATIENCE, context=unverified)
    client.headers.update(Host=f"splitpin.example:{port}", Origin=f"https://splitpin.example:{port}")
    return client


def test_the_editor_works_through_nginx_and_replicas_share_the_solving(tmp_path):
    (tmp_path / "tokens").write_text(TOKEN)
    tokens = ("--token-file", tmp_path / "tokens")
    with (Daemon(tmp_path / "a.db", *tokens, token=TOKEN) as main,
          Daemon(tmp_path / "b.db", *tokens, token=TOKEN) as replica):
        nginx, port = start_nginx(tmp_path, main, replica)
        try:
            page, listener = browser(port), browser(port)
            assert b"<script" in page.get("/").body
            listener.connection.request("GET", "/v1/events", headers=listener.headers)
            stream = listener.connection.getresponse()
            page.put("/v1/rigs/team%2Farm", ARM)
            data = next(line for line in iter(stream.readline, b"") if line.startswith(b"data: "))
            assert json.loads(data[6:])["documents"][0]["id"] == "team/arm"

            stored = page.post("/v1/rigs/team%2Farm/drag", ARM_DRAG).body
            assert {page.post("/v1/solve/drag", {"rig": ARM, **ARM_DRAG}).body for _ in range(10)} == {stored}
            for daemon in (main, replica):
                wait_until(lambda: b'route="/v1/solve/{op}",status="200"} 5\n' in daemon.api.get("/metrics").body)
        finally:
            nginx.kill()
            nginx.wait()
