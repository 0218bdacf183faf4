import re

import pytest

from clusterlab.checks import Kind, Row, Verdict
from clusterlab.course import Course
from clusterlab.grading.copying.evidence import similar_work
from clusterlab.grading.copying.traits import of_code
from clusterlab.grading.copying.work import Reader
from clusterlab.runner.master import read_master
from tests.checkout import CHECKOUT
from tests.grading.copying.hand_ins import CLASS, FUNCTIONS, outcome, pairs, records
from tests.grading.made_up import NAME
from tests.grading.recorded import record_of


@pytest.fixture(scope="module")
def master():
    return read_master(Course.open(CHECKOUT), NAME)


def renamed(code):
    return re.sub(r"\b(labels|centroids|j)\b", r"my_\1", code).replace(":\n", ":  # mine\n")


def test_disguised_copies_are_listed_and_independent_work_is_not(master):
    found, innocent = outcome(master, "whole")
    assert found >= 18
    assert innocent <= 2


def test_short_answers_and_a_quoted_question_are_no_evidence(master):
    question = master.having("text")[-1].released.source
    assert "classmate" in question
    short = "W never rises because each step minimises it. But it may be only a local minimum."
    texts = [{"written": text} for text in (short, f"{question} {short}", "")]
    assert pairs(master, records(texts * 2 + CLASS[:10])) == set()


def test_declared_partners_are_no_evidence(master):
    work = records([CLASS[0]] * 2)
    assert pairs(master, work, {"s0": {1}, "s1": {2}}) == {("s0", "s1")}
    assert pairs(master, work, {"s0": {1, 2}, "s1": {1, 2}}) == set()


@pytest.mark.parametrize("cells", [["written"], FUNCTIONS])
def test_a_large_group_is_listed_whole_and_not_pair_by_pair(master, cells):
    shared = {cell: renamed(CLASS[0][cell]) for cell in cells}
    ring = records([own | shared for own in CLASS[60:90]], "ring")
    listed = [pair for pair in pairs(master, ring + records(CLASS[1:60])) if "ring" in pair[0]]
    assert {name for pair in listed for name in pair} == {record.key for record in ring}
    assert len(listed) < 30


@pytest.mark.parametrize("cells", [["written"], FUNCTIONS[:-1]])
@pytest.mark.parametrize("size", [1, 20])
def test_the_solution_is_listed_even_if_everyone_has_it(master, cells, size):
    solution = Reader(master).solution.answers
    work = records(
        [own | {cell: renamed(solution[cell]) for cell in cells} for own in CLASS[:size]]
    )
    assert pairs(master, work) == {(record.key, "") for record in work}


def test_the_same_wrong_outputs_count_only_if_rare_and_not_a_known_mistake(master):
    def wrong(count, mistake=""):
        rows = (Row("result", "[1.25, 7.5, 3.125]"),)
        failed = [
            Verdict(task, "failed", Kind.ERROR, rows=rows, mistake=mistake)
            for task in ("update", "lloyd")
        ]
        return [record_of(f"w{number}", {}, failed) for number in range(count)]

    assert pairs(master, wrong(2)) == {("w0", "w1")}
    assert pairs(master, wrong(2, "sum")) == pairs(master, wrong(9)) == set()


def test_a_pair_is_shown_with_its_shared_parts(master):
    text = CLASS[0]["written"]
    copy = CLASS[1] | {"written": f"Zebras first. {text}"}
    (pair,) = similar_work(master, records([*CLASS[:1], copy, *CLASS[2:12]]), {})
    (passage,) = [one for one in pair.passages if one.cell == "written"]
    assert passage.other[:2] == [("Zebras first. ", False), (text.rstrip(". \n"), True)]


def test_names_and_usual_rewordings_leave_the_traits_of_code_as_they_are():
    one = "def f(X, c):\n    return np.sum((X - c) ** 2, axis=1).argmin() < X.shape[0]"
    other = """def g(points, centre):
        n = len(points)  # all of them
        gaps = points - centre
        print(gaps)
        best = np.argmin((gaps * gaps).sum(1))
        return n > best
    """
    # Only `X.shape` itself is left over.
    assert of_code(other) <= of_code(one)
    assert not of_code(other.replace("points - centre", "centre - points")) <= of_code(one)


@pytest.mark.parametrize(
    "body",
    [
        "i = 0\n while i < len(X):\n  total += norm(X[i, :] - c[i])\n  i += 1",
        "for x, own in zip(np.array(X, dtype=float), c.copy()):\n  total += float(norm(x - own))",
        "def g(a, b):\n  return norm(a - b)\n for i in range(len(X)):\n  total += g(X[i], c[i])",
    ],
    ids=["while", "zip and conversions", "helper"],
)
def test_another_form_of_a_loop_has_its_traits(body):
    function = "def f(X, c):\n total = 0\n {}\n return total".format
    plain = of_code(function("for i in range(len(X)):\n  total += norm(X[i] - c[i])"))
    assert plain <= of_code(function(body))


def test_a_helper_may_be_called_in_its_own_arguments():
    source = "def g(a):\n return a + 1\ndef f(x):\n return g(g(x))"
    assert ("Add", "1") in of_code(source)


@pytest.mark.parametrize(
    "source",
    [
        "def f(:",
        "x = " + "-" * 5000 + "1",
        "x = " + "1 + " * 4000 + "1",
        "x = 1\0",
        "0x" + "f" * 9000,
    ],
    ids=["syntax", "nested", "long", "nul", "huge number"],
)
def test_code_that_cannot_be_followed_is_read_as_words(source):
    assert of_code(source)
