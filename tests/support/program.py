"""The built program, run as a command."""
import os
import pathlib
import subprocess

TOP = pathlib.Path(__file__).resolve().parents[2]
FIXTURES = TOP / "tests/fixtures"
BINARY = os.environ.get("SPLITPIN_BINARY", str(TOP / "build/splitpin"))
LONG = bool(os.environ.get("SPLITPIN_LONG"))
SANITIZED = bool(os.environ.get("SPLITPIN_SANITIZED"))
PATIENCE = 120  # seconds; only a hang should ever use them up
SANITIZER_EXIT = 99


def environment(extra=None):
    """This process's variables, less those that would configure the program."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SPLITPIN_")}
    options = {name: f"exitcode={SANITIZER_EXIT}" for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")}
    return {**kept, **options, **{name: str(value) for name, value in (extra or {}).items()}}


def splitpin(*arguments, expect=0, env=None, text=True, **options):
    """Runs a command and checks its exit code; `expect=None` takes any of 0, 1 and 2."""
    done = subprocess.run([BINARY, *map(str, arguments)], capture_output=True, text=text, timeout=PATIENCE,
                          env=environment(env), **options)
    assert done.returncode in ((0, 1, 2) if expect is None else (expect,)), (done.returncode, done.stdout, done.stderr)
    return done
