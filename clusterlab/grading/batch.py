"""Mark many notebooks at once: a thread for each core, each with one student's process."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import TypeVar

from clusterlab.checks import Task, draw
from clusterlab.checks.running import hushed
from clusterlab.checks.task import VISIBLE_SEED
from clusterlab.runner.choose import Choice
from clusterlab.runner.errors import GRADED, GradingError
from clusterlab.runner.evaluation import Judgement, judge
from clusterlab.runner.master import Master
from clusterlab.runner.repair import model_answer
from clusterlab.runner.sandbox.launcher import Launcher
from clusterlab.runner.sandbox.limits import Limits
from clusterlab.runner.sandbox.process import Halted
from clusterlab.runner.session import Session

Tag = TypeVar("Tag")

#: The solution runs first, and so pays for any compiling.
_REHEARSAL_SECONDS = 300.0


class Marker:
    """Runs and judges notebooks of one assignment."""

    def __init__(self, master: Master, launcher: Launcher, secret: str, limits: Limits) -> None:
        self._master, self._launcher, self._secret, self._limits = master, launcher, secret, limits

    def rehearse(self) -> None:
        """Grade the teacher's solution. If that fails, the fault would be no student's."""
        limits = replace(self._limits, seconds=max(self._limits.seconds, _REHEARSAL_SECONDS))
        solution = model_answer(self._master)
        self._launcher.expect(solution.code)
        course = self._master.course
        tasks = [t for t in map(course.task, self._master.about.tasks) if isinstance(t, Task)]
        with hushed():
            for task in tasks:  # While the launcher is still starting
                draw(task, VISIBLE_SEED)
                draw(task, self._secret)
        with Session(self._launcher, limits, self._master.files) as session:
            self._try_sandbox(session, tasks)
            judgement = judge(course, solution, session, self._secret, limits)
            # A course folder may have no solution to a task.
            solved = [
                task for e in solution.entries if e.part and e.is_attempt for task in e.part.tasks
            ]
            failed = [judgement.verdicts[task] for task in solved if not judgement.verdicts[task]]
            if failed:
                errors = [str(out.halted or out.error) for out in judgement.outputs.values()]
                details = [
                    *map(repr, failed),
                    *errors,
                    *(str(note.text) for note in judgement.notes),
                ]
                raise GradingError(
                    f"The solution of {self._master.about.name} does not earn full marks, so "
                    "nobody was graded.\n" + "\n".join(filter(None, details))
                )
            self._launcher.learn(session.inspect("loaded"))

    def _try_sandbox(self, session: Session, tasks: list[Task]) -> None:
        """See that the libraries and the stand-ins work in there. This needs no solution."""
        course = self._master.course
        try:
            if paths := session.inspect("unreadable", self._launcher.promised_paths()):
                raise GradingError(
                    f"Confined code cannot read {', '.join(paths)}, so nobody was graded. Landlock "
                    "does not work on every file system: on WSL, install Python and clusterlab in "
                    "your Linux home, and not under /mnt."
                )
            for name in sorted({used for task in tasks for used in task.uses}):
                if errors := session.inspect("stand_in", name, draw(course.task(name))):
                    raise GradingError(
                        f"The stand-in for `{name}` fails where students' code runs, so nobody "
                        f"was graded.\n{errors[0]}"
                    )
        except Halted as reason:
            raise GradingError(
                f"The stand-ins cannot run, so nobody was graded. {reason}"
            ) from None

    def mark_all(
        self, choices: Iterable[tuple[Tag, Choice]], jobs: int
    ) -> Iterator[tuple[Tag, Choice, Judgement]]:
        """Yield results as they come. Only a few notebooks are in memory at a time."""
        pool = ThreadPoolExecutor(jobs)
        running: dict[Future[Judgement], tuple[Tag, Choice]] = {}

        def finished() -> Iterator[tuple[Tag, Choice, Judgement]]:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield (*running.pop(future), future.result())

        try:
            for tag, choice in choices:
                running[pool.submit(self._mark, choice)] = tag, choice
                if len(running) >= 2 * jobs:
                    yield from finished()
            while running:
                yield from finished()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _mark(self, choice: Choice) -> Judgement:
        if choice.status != GRADED:
            return Judgement()
        self._launcher.expect(choice.rebuilt.code)
        with Session(self._launcher, self._limits, choice.beside | self._master.files) as session:
            return judge(self._master.course, choice.rebuilt, session, self._secret, self._limits)
