"""What the tests in Python share. tests/run puts tests/ on the path."""

import subprocess
import time
from pathlib import Path

from harness import conformance

TESTS = Path(__file__).resolve().parents[1]
PROJECT = TESTS.parent
SECONDS_FOR_CASE = 20
SECONDS_FOR_COMMAND = 120
SECONDS_FOR_REPLY = 30


def run(command, folder=PROJECT, typed=""):
    """Runs a command to its end, away from the terminal. stdout has both of its outputs, as text."""
    return subprocess.run(command, input=typed, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          encoding="utf-8", errors="replace", timeout=SECONDS_FOR_COMMAND, start_new_session=True,
                          check=False)


def files_named(pattern):
    """The files anywhere under tests/ whose name fits a glob."""
    return sorted(path for folder in TESTS.iterdir() if folder.name != "node_modules"
                  for path in folder.rglob(pattern))


def await_condition(holds):
    deadline = time.monotonic() + SECONDS_FOR_REPLY
    while not holds():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def read_cases(path):
    """The forms of a conformance file, and JVM Clojure's answers to them."""
    lines = [line for line in path.read_text(encoding="utf-8").split("\n")
             if line.strip() and not line.startswith(";; ")]
    return lines[::2], [line.removeprefix(conformance.EXPECT) for line in lines[1::2]]


def evaluate_cases(command, forms):
    """The result of each form, or None where the command crashed or hung."""
    return conformance.evaluate([str(word) for word in command], forms, SECONDS_FOR_CASE)
