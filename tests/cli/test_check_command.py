import json
import os
import re
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest

from support.contract import document_validator
from support.flip_books import trimmed_sheet, unity_clip
from support.program import BINARY, FIXTURES, PATIENCE, TOP, environment, splitpin


@pytest.fixture
def project(tmp_path):
    unity_clip(tmp_path / "Assets/Boss/Drop.anim", events=[("land", 0.3), ("thud", 0.6)])
    return tmp_path


def configure(project, settings):
    document_validator("splitpin").validate(settings)
    (project / "splitpin.json").write_text(json.dumps(settings))


def findings(*arguments, **options):
    rows = json.loads(splitpin("check", *arguments, "--json", **options).stdout)
    return [(finding["rule"], finding["severity"]) for row in rows for finding in row["findings"]]


def test_a_finding_names_the_file_the_part_and_the_time(project):
    assert not splitpin("check", "Assets", cwd=project).stdout
    assert splitpin("check", "Assets", "--event", "thud", cwd=project, expect=1).stdout == (
        "Assets/Boss/Drop.anim: error: Body at 0.6 s: the event 'thud' comes 0.3 s after the landing at 0.3 s "
        "(bottom edge, pixels, local space, threshold 0.1) [event-time]\n")


def test_the_settings_are_found_from_anywhere_and_options_lie_over_them(project):
    configure(project, {"events": {"thud": "landing"}, "tolerances": {"time": 0.01}})
    assert findings(project / "Assets/Boss/Drop.anim", expect=1) == [("event-time", "error")]
    assert findings("Drop.anim", cwd=project / "Assets/Boss", expect=1) == [("event-time", "error")]
    assert findings(project, "--tolerance", 0.3) == []
    assert findings(project, "--skip", "event-time") == []
    configure(project, {"events": {"thud": "landing"}, "rules": {"event-time": "warning"}})
    assert findings(project) == [("event-time", "warning")]


def test_expected_times_follow_files_and_tags(project):
    trimmed_sheet(project / "Art/boss.json", ["drop", "slam"])
    clips = {"Art/*": {"expect": 0.3}, "Assets/Boss/Drop.anim": {"expect": 0.3}}
    configure(project, {"clips": clips})
    assert findings(project) == []
    configure(project, {"clips": {**clips, "Art/boss.json#slam": {"expect": 0.5}}})
    rows = json.loads(splitpin("check", project, "--json", expect=1).stdout)
    assert [row["name"] for row in rows if not row["passed"]] == ["slam"]
    assert rows[0]["assumed"] == {"pivot": [0.5, 0.5], "pixelsPerUnit": 100}


def test_a_renamed_clip_does_not_lose_its_expectation_silently(project):
    trimmed_sheet(project / "Art/boss.json", ["drop"])
    configure(project, {"clips": {"Assets/Boss/Fall.anim": {"expect": 0.3}}})
    for path in (".", "Assets", "Assets/Boss/"):
        assert "no clip matches the entry 'Assets/Boss/Fall.anim'" in splitpin(
            "check", path, cwd=project, expect=1).stdout
    splitpin("check", "Art", "Assets/Boss/Drop.anim", cwd=project)


def test_junit_holds_passes_failures_and_errors_with_names_as_text(project):
    unity_clip(project / "Assets/Late <&>.anim", events=[("land", 0.6)])
    (project / "Assets/Broken.anim").write_bytes(b"\0\1\2binary")
    splitpin("check", "Assets", "--junit", "out/report.xml", cwd=project, expect=1)
    suite = ElementTree.parse(project / "out/report.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert {case.get("name"): [child.tag for child in case] for case in suite} == {
        "Drop": [], "Broken": ["error"], "Late <&>": ["failure"]}
    assert "Body at 0.6 s" in suite.find("testcase/failure").text
    piped = splitpin("check", "Assets", "--junit", "-", cwd=project, expect=1).stdout
    assert piped == (project / "out/report.xml").read_text()


def test_bad_settings_and_empty_folders_never_pass(project):
    (project / "Empty").mkdir()
    assert "no clips" in splitpin("check", project / "Empty", expect=1).stderr
    splitpin("check", project, "--config", project / "missing.json", expect=2)
    (project / "splitpin.json").write_text('{"tolerances": {"tme": 1}}')
    message = splitpin("check", project, expect=2).stderr
    assert "splitpin.json" in message and "'time'" in message and "/tolerances/tme" in message


def test_the_defaults_find_only_the_known_faults_of_the_corpus(corpus):
    rows = json.loads(splitpin("check", corpus, "--json", expect=1).stdout)
    faults = {row["name"]: {finding["rule"] for finding in row["findings"]} if "findings" in row else "error"
              for row in rows if not row["passed"] or row["findings"] or row["warnings"]}
    dangling = {"dangling-sprite"}
    assert faults == {"Open": dangling, "teleport_blue_idle": dangling, "Crumbling Grasslands": dangling,
                      "BeigeFall": "error", "Jump": "error"}
    assert len(rows) > 130


def test_a_part_renamed_in_a_real_prefab_is_found(corpus, tmp_path):
    assets = shutil.copytree(corpus / "ProntoStudios-RedRunner/Assets", tmp_path / "Assets",
                             copy_function=shutil.copyfile)
    [prefab], walk = assets.rglob("RedRunner.prefab"), assets / "Animations/Characters/Walk.anim"
    prefab.write_text(prefab.read_text().replace("m_Name: Left Hand", "m_Name: Left Paw"))
    assert "the nearest is 'Body/Left Arm/Left Paw' [missing-path]" in splitpin(
        "check", walk, "--rig", prefab, expect=1).stdout


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (TOP / "docs" / page).read_text(), re.M | re.S)


def test_the_samples_of_settings_fit_the_schema_and_the_reader(project):
    for text in [(FIXTURES / "check/settings.json").read_text(), *blocks("check.md", "json")]:
        configure(project, json.loads(text))
        assert splitpin("check", project / "Assets/Boss/Drop.anim", expect=None).returncode != 2


def test_the_pipeline_recipe_runs_as_written(tmp_path):
    [settings], [script] = blocks("pipeline.md", "json"), blocks("pipeline.md", "sh")
    configure(tmp_path, json.loads(settings))
    path = {"PATH": os.path.dirname(BINARY) + os.pathsep + os.environ["PATH"]}

    def run():
        return subprocess.run(["sh", "-c", script], cwd=tmp_path, env=environment(path), capture_output=True,
                              text=True, timeout=PATIENCE)

    clip = tmp_path / "Assets/Boss/Entrance.anim"
    unity_clip(clip, events=[("PlayThud", 0.3)])
    assert (done := run()).returncode == 0, done.stdout + done.stderr
    assert [row["time"] for row in json.loads((tmp_path / "reports/landings.json").read_text())] == [0.3]
    assert "<svg" in (tmp_path / "reports/landings.html").read_text()

    unity_clip(clip, heights=[80, 70, 60, 45, 30, 0, 0], events=[("PlayThud", 0.3)])
    assert (done := run()).returncode == 1
    assert done.stdout == blocks("pipeline.md", "text")[0]
    assert ElementTree.parse(tmp_path / "reports/check.xml").find(".//failure") is not None
