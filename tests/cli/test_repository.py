"""The manual's examples work, its links lead somewhere, and the layers keep their order."""
import json
import re
import subprocess

from support.program import TOP, splitpin

README = (TOP / "README.md").read_text()
PAGES = sorted((TOP / "docs").glob("*.md"))
LAYERS = "base model solve codec formats render os store ops editor http client cli".split()
LIBRARY_HOMES = {"sqlite3.h": {"store"}, "microhttpd.h": {"http"}, "curl/curl.h": {"client"},
                 "jansson.h": set(LAYERS[3:]), "pthread.h": set(LAYERS[6:]), "unistd.h": set(LAYERS[6:])}


def test_the_readmes_requests_work_as_pasted(demo_daemon):
    commands = re.findall(r"^curl .*", README.replace("http://127.0.0.1:7745", demo_daemon.url), re.MULTILINE)
    drag, landing = (json.loads(subprocess.check_output(f"no_proxy='*' {each}", shell=True)) for each in commands)
    assert (drag["solver"], drag["reached"]) == ("ik", True)
    assert (landing["index"], landing["time"]) == (45, 3.75)


def test_the_example_documents_are_accepted(demo):
    rig, clip = map(json.loads, re.findall(r"```json\n(.*?)```", (TOP / "docs/documents.md").read_text(), re.DOTALL))
    assert demo.post("/v1/solve/pose", {"rig": rig, "clip": clip, "time": 1})["pose"]["Trunk"]["rotation"] == 90


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in [TOP / "README.md", *PAGES]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in README] == []


def test_every_flag_and_variable_of_serve_is_in_the_manual():
    names = re.findall(r"--[a-z-]+|SPLITPIN_\w+", splitpin("serve", "--help").stdout)
    assert {name for name in names if name not in (TOP / "docs/running.md").read_text()} == {"--help"}


def test_includes_point_up_the_layers():
    for file in (TOP / "src").rglob("*.[ch]"):
        layer, text = file.relative_to(TOP / "src").parts[0], file.read_text()
        assert set(re.findall(r'#include "(\w+)/', text)) <= set(LAYERS[:LAYERS.index(layer) + 1]), file
        assert all(layer in LIBRARY_HOMES.get(header, LAYERS) for header in re.findall(r"#include <(.*)>", text)), file
