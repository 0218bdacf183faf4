"""Run an answer on cases and record what happens, as plain data. Nothing here judges."""

import inspect
import io
import linecache
import math
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from clusterlab._core.messages import message
from clusterlab.checks.blame import describe_error, is_own_fault, is_students
from clusterlab.checks.plain import plain
from clusterlab.checks.reading import slip_in_source
from clusterlab.checks.task import Case, HandTask, QuickCase, Task, arguments_of
from clusterlab.checks.watch import Stopped, Watch, trusted

MOST_PRINTED = 1500

Ending = Literal[
    "returned", "undefined", "unattempted", "error", "timeout",
    "borrowed", "mutated", "unrepeatable",
]  # fmt: skip


@dataclass(frozen=True)
class Outcome:
    """What came of one case. ``Outcome(**json.loads(json.dumps(vars(outcome))))`` restores it.

    `value` is what was returned, `detail` explains any other `ending`, and `place` quotes the
    student's line where it happened. `obstacle` is an error that the code is not to blame for,
    and `waited` tells that a timeout came from waiting and not from computing.
    """

    ending: Ending
    value: Any = None
    detail: str = ""
    place: str = ""
    printed: str = ""
    obstacle: str = ""
    waited: bool = False
    #: The name of a slip that the function's source holds. Only the first outcome has it.
    slip: str = ""


def run(
    task: Task | HandTask, answer: Any, cases: Sequence[Case], stand_ins: bool = True
) -> list[Outcome]:
    """Call `answer` on each case, up to the first that makes going on pointless.

    `answer` is what the task's name is bound to, or None. With `stand_ins`, right versions of the
    earlier tasks that it may use take the place of the student's own meanwhile.
    """
    if answer is None:
        return [Outcome("undefined")]
    if isinstance(task, HandTask):
        return [_observe(Watch(), lambda: Outcome("returned", plain(answer)))]
    if not callable(answer):
        return [Outcome("undefined", detail=type(answer).__name__)]
    outcomes = []
    with _standing_in(answer, task.stand_ins if stand_ins else {}):
        for case in cases:
            outcomes.append(_run_case(task, answer, case))
            if outcomes[-1].ending not in ("returned", "error", "mutated"):
                break
    return [replace(first, slip=slip_in_source(answer)) for first in outcomes[:1]] + outcomes[1:]


@contextmanager
def hushed() -> Iterator[io.StringIO]:
    """Collect the start of all that is printed or warned of, since stderr costs nbgrader marks."""
    printed = _ShortBuffer()
    with (
        redirect_stdout(printed),
        redirect_stderr(printed),
        warnings.catch_warnings(action="default"),
    ):
        warnings.showwarning = lambda message, category, *_: print(
            f"{category.__name__}: {message}", file=printed
        )
        yield printed


def students_line(error: BaseException) -> str:
    """Quote the last line of the student's own code that an error passed through."""
    own = [step for step in traceback.walk_tb(error.__traceback__) if is_students(step[0])]
    if not own:
        return ""
    frame, number = own[-1]
    text = linecache.getline(frame.f_code.co_filename, number or 0).strip()
    function = frame.f_code.co_qualname.partition(".")[0]
    place = message("line {number} of the cell, in {function}", number=number, function=function)
    return f"{place}:\n{text[:MOST_PRINTED]}".removesuffix(":\n")


def _run_case(task: Task, answer: Callable[..., Any], case: Case) -> Outcome:
    watch = Watch(task)

    def call(arguments: list[Any]) -> Any:
        result = watch.call(answer, *arguments)
        # A generator runs the student's code only now, so it too must be watched.
        return plain(watch.call(list, result) if isinstance(result, Iterator) else result)

    def attempt() -> Outcome:
        arguments = arguments_of(case)
        repeats = math.ceil(task.repeats / 10) if isinstance(case, QuickCase) else task.repeats
        values = [call(arguments) for _ in range(repeats)]
        value = values if task.repeats > 1 else values[0]
        for (name, original), passed in zip(case.items(), arguments, strict=True):
            if name != "rng" and repr(plain(original)) != repr(plain(passed)):
                return Outcome("mutated", value, detail=name)
        if "rng" in case:
            replay = arguments_of(case)
            if any(repr(call(replay)) != repr(earlier) for earlier in values[:5]):
                return Outcome("unrepeatable", value)
        return Outcome("returned", value)

    return _observe(watch, attempt)


def _observe(watch: Watch, attempt: Callable[[], Outcome]) -> Outcome:
    place = ""
    with hushed() as printed, np.errstate():
        try:
            outcome = attempt()
        except NotImplementedError as error:
            outcome, place = Outcome("unattempted"), students_line(error)
        except (Exception, SystemExit, Stopped) as error:
            outcome, place = Outcome("error", detail=describe_error(error)), students_line(error)
            if not isinstance(error, Stopped) and not is_own_fault(error):
                watch.obstacle = describe_error(error)
    # These two count even if the answer caught the exception and went on.
    if watch.borrowed:
        outcome = Outcome("borrowed", detail=watch.borrowed)
    elif watch.timed_out:
        outcome = Outcome("timeout", detail=f"{watch.timed_out:g}", waited=watch.waited)
    return replace(outcome, place=place, printed=printed.getvalue(), obstacle=watch.obstacle)


@contextmanager
def _standing_in(answer: Callable[..., Any], references: Mapping[str, Any]) -> Iterator[None]:
    namespace = getattr(inspect.unwrap(answer), "__globals__", {})
    own = {name: namespace[name] for name in references if name in namespace}
    namespace.update({name: trusted(reference) for name, reference in references.items()})
    try:
        yield
    finally:
        for name in references:
            namespace.pop(name, None)
        namespace.update(own)


class _ShortBuffer(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)
