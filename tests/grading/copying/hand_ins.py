"""A model-written class for 01_kmeans, and disguised copies. docs/grading.md says how they came."""

import tomllib
from pathlib import Path

from clusterlab.grading.copying.evidence import similar_work
from tests.grading.recorded import record_of


def _read(name):
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


CLASS = _read("class.toml")["hand_in"]
FUNCTIONS = [cell for cell in CLASS[0] if cell != "written"]
#: Three sets of 20. "whole" and "more" copy a hand-in, and "part" only its code or its prose.
COPIES = _read("copies.toml")


def records(hand_ins, prefix="s"):
    return [record_of(f"{prefix}{number}", answers) for number, answers in enumerate(hand_ins)]


def pairs(master, work, teams=None):
    return {(pair.one, pair.other) for pair in similar_work(master, work, teams or {})}


def outcome(master, kind):
    """Return how many copies are listed with their source, and how many other pairs are."""
    listed = pairs(master, records(CLASS) + records(COPIES[kind], "copy"))
    true = {
        (f"copy{n}", "") if copy["source"] == "solution" else (f"s{copy['source']}", f"copy{n}")
        for n, copy in enumerate(COPIES[kind])
    }
    return len(listed & true), len(listed - true)
