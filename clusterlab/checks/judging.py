"""Turn the outcomes of an answer into a verdict. The student's code never runs here."""

import hashlib
import pickle
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from clusterlab._core.messages import Message, as_message, message
from clusterlab.checks.by_hand import judge_by_hand
from clusterlab.checks.comparing import Wrong, accepts
from clusterlab.checks.display import show_value
from clusterlab.checks.kinds import Kind
from clusterlab.checks.plain import plain
from clusterlab.checks.running import Outcome, hushed
from clusterlab.checks.slips import slip_in_results, slip_in_run
from clusterlab.checks.task import VISIBLE_SEED, Case, HandTask, Mistake, Task, arguments_of, draw
from clusterlab.checks.verdict import Row, Verdict

#: ``runner(cases, stand_ins)`` returns what `run` returns for them, from wherever it ran.
Runner = Callable[[Sequence[Case], bool], Sequence[Outcome]]
_Fault = tuple[Kind, Sequence[Message]]

_ON_HIDDEN_INPUTS = {
    Kind.ERROR: message(
        "It passes the visible tests, but stops with an error on other inputs of the same kind."
    ),
    Kind.TIMEOUT: message(
        "It passes the visible tests, but runs for too long on other inputs of the same kind."
    ),
    Kind.BORROWED: message(
        "It passes the visible tests, but calls a library for the work that this task asks of you "
        "on other inputs of the same kind."
    ),
    Kind.CHANGED_ARGUMENT: message(
        "It passes the visible tests, but changes its arguments on other inputs of the same kind."
    ),
}
_WRONG_ON_HIDDEN_INPUTS = message(
    "It passes the visible tests, but goes wrong on other inputs of the same kind."
)
# What a judge raises on an output of a form that it did not foresee.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class _Trial(NamedTuple):
    """One case of a task, under a name that a cache can hold."""

    task: Task
    seed: str
    number: int

    def case(self) -> Case:
        return draw(self.task, self.seed)[self.number]

    def arguments(self) -> list[Any]:
        return arguments_of(self.case())


def examine(task: Task | HandTask, runner: Runner, secret: str | None = None) -> Verdict:
    """Judge an answer on the visible cases and then, given a `secret` seed, on hidden ones.

    The answer passes if it is right with stand-ins for the earlier tasks, so that their faults do
    not count twice; or with the student's own, which may differ from ours in harmless ways.
    The `runner` gets cases and never the seed, and nothing of a hidden case enters the verdict.
    """
    if isinstance(task, HandTask):
        outcome = next(iter(runner([], False)), Outcome("error"))
        if (missing := _missing(task, outcome)) is not None:
            return missing
        if outcome.ending == "borrowed":
            finding = message(
                "It is computed by `{function}`. Calculate it by hand, and type the results.",
                function=outcome.detail,
            )
            return Verdict(task.name, "failed", Kind.BORROWED, (finding,), section=task.section)
        with hushed(), np.errstate(all="ignore"):
            return _with_advice(task, *judge_by_hand(task, outcome.value))
    verdict, crashed = _examine_once(task, runner, secret, stand_ins=True)
    if verdict.status == "failed" and task.uses:
        own, own_crashed = _examine_once(task, runner, secret, stand_ins=False)
        # A crash that only the stand-ins cause says nothing of the student's mistake.
        if own.passed or (crashed and not own_crashed and own.status == "failed"):
            return own
    return verdict


def _examine_once(
    task: Task, runner: Runner, secret: str | None, stand_ins: bool
) -> tuple[Verdict, bool]:
    """Return the verdict, and whether a visible case raised an error."""
    outcomes = runner(_cases(task, VISIBLE_SEED), stand_ins)
    verdict = _judge(task, VISIBLE_SEED, outcomes)
    if verdict.passed and secret is not None:
        return _judge(task, secret, runner(_cases(task, secret), stand_ins)), False
    return verdict, any(outcome.ending == "error" for outcome in outcomes)


def _cases(task: Task, seed: str) -> Sequence[Case]:
    with hushed():  # Drawing may compile a kernel, and that is slow enough to show progress.
        return draw(task, seed)


def _judge(task: Task, seed: str, outcomes: Sequence[Outcome]) -> Verdict:
    hidden = seed != VISIBLE_SEED
    trials = [_Trial(task, seed, index) for index in range(len(draw(task, seed)))]
    # Marks need an outcome for every case.
    outcomes = [*outcomes[: len(trials)], *[Outcome("error")] * (len(trials) - len(outcomes))]
    if not hidden and (missing := _missing(task, outcomes[0])) is not None:
        return missing
    with hushed(), np.errstate(all="ignore"):
        for trial, outcome in zip(trials, outcomes, strict=True):
            if fault := _fault(trial, outcome):
                break
        else:
            return Verdict(task.name, "passed")
        mistake = next((m for m in task.mistakes if _fits(m, trials, outcomes)), None)
        kind, findings = fault
        if hidden:
            finding = _ON_HIDDEN_INPUTS.get(kind, _WRONG_ON_HIDDEN_INPUTS)
            verdict = Verdict(task.name, "failed", Kind.HIDDEN_INPUTS, (finding,))
        else:
            verdict = Verdict(task.name, "failed", kind, tuple(findings), _evidence(trial, outcome))
            mistake = (
                mistake
                or _slip_in_results(trials, outcomes)
                or slip_in_run(kind, outcome, outcomes[0].slip)
            )
    return _with_advice(task, verdict, mistake)


def _missing(task: Task | HandTask, outcome: Outcome) -> Verdict | None:
    if outcome.ending == "unattempted":
        return Verdict(task.name, "not attempted")
    if outcome.ending != "undefined":
        return None
    if outcome.detail:
        finding = message(
            "`{task}` should be a function, but is now of type `{type}`. "
            "Give your variable another name, and run the function's cell again.",
            task=task.name,
            type=outcome.detail,
        )
        return Verdict(task.name, "failed", Kind.UNDEFINED, (finding,))
    finding = message(
        "`{task}` is not defined. Run the cell that defines it, and see that it works.",
        task=task.name,
    )
    return Verdict(task.name, "not attempted", Kind.UNDEFINED, (finding,))


def _with_advice(task: Task | HandTask, verdict: Verdict, mistake: Mistake | None) -> Verdict:
    if verdict.status != "failed":
        return verdict
    verdict = replace(verdict, section=task.section, has_hints=bool(task.hints))
    if mistake is None:
        return verdict
    section, explanation = mistake.section or task.section, as_message(mistake.message)
    return replace(verdict, mistake=mistake.name, explanation=explanation, section=section)


def _fault(trial: _Trial, outcome: Outcome) -> _Fault | None:
    """Say what is wrong with one outcome, if anything."""
    if outcome.ending != "returned":
        kind, finding = _bad_ending(outcome)
        return kind, [finding]
    result, right = hashlib.sha256(pickle.dumps(outcome.value)).digest(), _right_results(trial)
    if result not in right:
        if fault := _fault_in(trial, outcome.value):
            return fault
        right.add(result)
    return None


@lru_cache(maxsize=4096)
def _right_results(trial: _Trial) -> set[bytes]:
    """Return the hashes of the results that have passed. Many students give the same ones."""
    return set()


def _fault_in(trial: _Trial, result: Any) -> _Fault | None:
    task = trial.task
    results = result if task.repeats > 1 and isinstance(result, list) else [result]
    if all(one is None for one in results):
        return Kind.NO_RETURN, [message("It returns nothing. Is a `return` missing?")]
    # Outside the `try`, so that a fault in the reference is never blamed on the student.
    expected = None if task.judge else _output_of(task.reference, trial)
    try:
        if task.judge:
            task.judge(result, *trial.arguments())
        else:
            task.compare(result, expected)
    except Wrong as wrong:
        return wrong.kind, wrong.findings
    except _MALFORMED:
        finding = message("The result does not have the form that the statement asks for.")
        return Kind.WRONG_SHAPE, [finding]
    return None


def _bad_ending(outcome: Outcome) -> tuple[Kind, Message]:
    match outcome.ending:
        case "unattempted":
            return Kind.UNFINISHED, message("It reached a `raise NotImplementedError`.")
        case "timeout":
            return Kind.TIMEOUT, message(
                "It was still running after {seconds} seconds, on one small input. "
                "Look for a loop whose condition never changes.",
                seconds=outcome.detail,
            )
        case "borrowed":
            library, _, function = outcome.detail.partition(".")
            return Kind.BORROWED, message(
                "It calls {library}'s `{function}`, which does the work that this task asks of "
                "you. Write it yourself. You may use NumPy.",
                library=library,
                function=function,
            )
        case "mutated":
            return Kind.CHANGED_ARGUMENT, message(
                "It changes its argument `{name}`, which belongs to the caller. Work on a copy. "
                "Mind that `+=` changes an array in place, and that a slice is a view and not a "
                "copy.",
                name=outcome.detail,
            )
        case "unrepeatable":
            return Kind.UNREPEATABLE, message(
                "Two runs with the same seed gave different results. "
                "Draw every random number from the argument `rng`."
            )
    return Kind.ERROR, message("It stopped with an error.")


def _fits(mistake: Mistake, trials: Sequence[_Trial], outcomes: Sequence[Outcome]) -> bool:
    """Tell whether the answer behaves like the `mistake` on every case."""

    def fits(trial: _Trial, outcome: Outcome) -> bool:
        if mistake.when is not None:
            return outcome.ending == "returned" and mistake.when(outcome.value, *trial.arguments())
        try:
            imitation = _output_of(mistake.like, trial)
        except _MALFORMED as error:
            return outcome.ending == "error" and outcome.detail.startswith(type(error).__name__)
        return outcome.ending == "returned" and accepts(
            trial.task.compare, outcome.value, imitation
        )

    try:
        # Errors alone are too alike to tell one mistake from another.
        returned = any(outcome.ending == "returned" for outcome in outcomes)
        return returned and all(map(fits, trials, outcomes))
    except (Wrong, *_MALFORMED):
        return False


def _slip_in_results(trials: Sequence[_Trial], outcomes: Sequence[Outcome]) -> Mistake | None:
    task = trials[0].task
    if task.repeats > 1 or any(outcome.ending != "returned" for outcome in outcomes):
        return None

    def are_right(results: list[Any]) -> bool:
        return not any(map(_fault, trials, (Outcome("returned", result) for result in results)))

    expected = [_output_of(task.reference, trial) for trial in trials if task.reference]
    return slip_in_results([outcome.value for outcome in outcomes], expected, are_right)


@lru_cache(maxsize=4096)  # A grader asks the same of every student.
def _output_of(function: Callable[..., Any], trial: _Trial) -> Any:
    return plain(function(*trial.arguments()))


def _evidence(trial: _Trial, outcome: Outcome) -> tuple[Row, ...]:
    task, rows = trial.task, []
    if outcome.ending != "borrowed":
        for name, value in trial.case().items():
            text = f"np.random.default_rng({value})" if name == "rng" else show_value(value)
            rows.append(Row("argument", text, name))
    if outcome.ending == "returned":
        if task.repeats > 1 and isinstance(outcome.value, list):
            rows.append(Row("results", show_value(outcome.value[:5])))
        else:
            rows.append(Row("result", show_value(outcome.value)))
        if task.judge is None:
            rows.append(Row("expected", show_value(_output_of(task.reference, trial))))
    if outcome.ending == "error":
        rows.append(Row("error", outcome.detail))
    rows += [Row("where", outcome.place), Row("printed", outcome.printed.rstrip())]
    return tuple(row for row in rows if row.text)
