"""Tasks, and the checker that says what is wrong with an answer.

A `Task` is data. `run` calls an answer on its cases and records plain outcomes; `examine` judges
them, wherever they were made. It knows no subject and no particular task, and needs NumPy alone.
"""

from clusterlab._core.messages import counted, message
from clusterlab.checks.blocks import Block, Formula, Table, markdown, shown
from clusterlab.checks.calculation import Calculation, Data, Entry, Problem
from clusterlab.checks.comparing import (
    Wrong,
    accepts,
    as_array,
    as_integers,
    frequencies_fit,
    numbers,
    partition,
    parts,
    require,
    unpack,
)
from clusterlab.checks.dice import Dice
from clusterlab.checks.judging import examine
from clusterlab.checks.kinds import Kind
from clusterlab.checks.running import Outcome, run
from clusterlab.checks.task import Case, HandTask, Mistake, QuickCase, Task, draw
from clusterlab.checks.verdict import Link, Row, Verdict

__all__ = [
    "Block", "Calculation", "Case", "Data", "Dice", "Entry", "Formula", "HandTask", "Kind", "Link",
    "Mistake", "Outcome", "Problem", "QuickCase", "Row", "Table", "Task", "Verdict", "Wrong",
    "accepts", "as_array", "as_integers", "counted", "draw", "examine", "frequencies_fit",
    "markdown", "message", "numbers", "partition", "parts", "require", "run", "shown", "unpack",
]  # fmt: skip
