"""What a task is: data that says how to draw inputs, judge an output and explain a mistake."""

import copy
import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from clusterlab._core.messages import Message
from clusterlab.checks.comparing import Comparison, numbers

#: The arguments of one call, by name and in order: arrays, lists, numbers and strings.
#: An argument named ``rng`` holds a whole number, and reaches the function as a Generator.
Case: TypeAlias = dict[str, Any]

VISIBLE_SEED = "visible"


class QuickCase(Case):
    """A case that tests no probability, and so gets only a tenth of the task's `repeats`."""


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong. It is named only if the answer behaves so on every case.

    Parameters
    ----------
    name : str
        A lasting identifier, by which class reports count the mistake.
    message : str or Message
        What is probably wrong and what to do about it. Backticks mark code.
    like : callable, optional
        Makes the mistake: it takes the task's arguments and returns what such an answer returns.
        For a hand calculation it returns just the entries that give the mistake away.
    when : callable, optional
        In place of `like`, for outputs that cannot be predicted: ``when(output, *arguments)``
        tells whether the output shows the mistake.
    section : str, optional
        The label of the book's section that explains it, if that is not the task's own.
    """

    name: str
    message: Message | str
    like: Callable[..., Any] | None = None
    when: Callable[..., bool] | None = None
    section: str | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Task:
    """A function for the student to write.

    Parameters
    ----------
    name : str
        The function's name. No other task of the course may have it.
    cases : callable
        ``cases(rng)`` yields the inputs, smallest first, since the first that fails is shown.
        Visible and hidden tests differ only in the generator that they pass.
    reference : callable, optional
        A right answer made of library calls, with the statement's signature.
    compare : callable, default `numbers`
        ``compare(output, expected)`` raises `Wrong` unless the two count as the same.
    judge : callable, optional
        Where several outputs are right, ``judge(output, *arguments)`` raises `Wrong` for the
        others, and takes the place of the comparison with `reference`.
    repeats : int, default 1
        Above 1, each case is called so many times with one generator, and the output to judge
        is the list of the results. Such a task needs a `judge`, and its mistakes use `when`.
        A `QuickCase` is called a tenth as often.
    mistakes : sequence of Mistake
        The first that fits is reported. If none does, the checker looks for a general slip.
    hints : sequence of str
        From the gentlest to the plainest.
    section : str, optional
        The label of the book's section that teaches it.
    uses : sequence of str
        Earlier tasks that the answer may call. Their references stand in for the student's own.
    forbids, allows : sequence of str
        Library code that would do the task, beyond what the course forbids in every task;
        and the parts of that code which are fair building blocks here. Each is
        ``"package.name"``, the name being that of a module, class or function in the package.
    """

    name: str
    cases: Callable[[np.random.Generator], Iterable[Case]]
    reference: Callable[..., Any] | None = None
    compare: Comparison = numbers
    judge: Callable[..., None] | None = None
    repeats: int = 1
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    section: str | None = None
    uses: Sequence[str] = ()
    forbids: Sequence[str] = ()
    allows: Sequence[str] = ()
    #: The references of the tasks in `uses`. The course fills them in.
    stand_ins: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.reference is None and self.judge is None:
            raise ValueError(f"The task {self.name!r} needs a reference or a judge.")


@dataclass(frozen=True, kw_only=True, eq=False)
class HandTask:
    """A calculation on paper, whose results the student types into a dictionary.

    Its data stand in the statement, so its hidden test is the visible one. The verdict therefore
    never shows a right value, nor on which side of it an entry lies. The data are fixed; to draw
    them from a seed, write a `Calculation`.

    Parameters
    ----------
    name : str
        The dictionary's name. No other task of the course may have it.
    reference : callable
        Takes no arguments and computes the right dictionary.
    tolerance : float, default 0.01
        How far a number may be off: one unit of the last decimal that the statement asks for.
    compare : mapping, optional
        A comparison, such as `partition`, for each entry that needs its own.
    mistakes, hints, section
        As for `Task`.
    """

    name: str
    reference: Callable[[], dict[str, Any]]
    tolerance: float = 0.01
    compare: Mapping[str, Comparison] = field(default_factory=dict)
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    section: str | None = None


@lru_cache(maxsize=64)
def draw(task: Task, seed: str = VISIBLE_SEED) -> tuple[Case, ...]:
    """Return a task's cases for a seed. The seed is hashed, so that they cannot betray it."""
    digest = hashlib.sha256(f"{seed} {task.name}".encode()).digest()
    return tuple(task.cases(np.random.default_rng(int.from_bytes(digest))))


def arguments_of(case: Case) -> list[Any]:
    """Return fresh copies of a case's arguments, ready to be passed."""
    return [
        np.random.default_rng(value) if name == "rng" else copy.deepcopy(value)
        for name, value in case.items()
    ]
