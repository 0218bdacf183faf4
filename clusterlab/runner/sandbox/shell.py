"""Run notebook cells as Jupyter would, magics included, and keep a capped copy of their output."""

import ast
import base64
import errno
import io
import os
import sys
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout, suppress
from types import ModuleType
from typing import Any, Literal

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from clusterlab import assignments
from clusterlab._core.messages import message
from clusterlab.checks.blame import COMPUTING, describe_error, is_own_fault
from clusterlab.checks.watch import Watch
from clusterlab.runner.sandbox.origins import Origin, Origins, names_read

#: Which of a cell's statements to run.
Extent = Literal["all", "definitions", "none"]
_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
#: What a hand calculation must not come from. `check`, `hint` and `demo` compute nothing for it.
_ANSWERS = [name for name in assignments.FORBIDDEN if name.startswith("clusterlab.")]
_HARMLESS = (*assignments.ALLOWED, "clusterlab.notebook")

MAX_OUTPUT_CHARACTERS = 10_000
MAX_FIGURES = 4
MAX_FIGURE_BYTES = 500_000


class CappedText(io.TextIOBase):
    """A stream that keeps the start of what is written to it, and drops the rest."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""
        self.buffer = self

    def write(self, text: str | bytes) -> int:
        if (room := MAX_OUTPUT_CHARACTERS - len(self.text)) > 0:
            start = text[:room]
            self.text += start if isinstance(start, str) else start.decode(errors="replace")
        return len(text)

    def fileno(self) -> int:
        return 1  # Leads nowhere, but some libraries insist on having it.


class _PrintResult(DisplayHook):
    def write_output_prompt(self) -> None:
        """Leave out "Out[1]:"."""


class Shell(InteractiveShell):
    """IPython with no terminal, no history and no programs to call.

    A statement that meets an obstacle is skipped, and the rest of its cell still runs.
    """

    error = ""
    #: The first obstacle that any statement met.
    obstacle = ""
    origins: Origins
    _extent: Extent = "all"
    _ran_before = False
    _met = ""
    _raised: BaseException | None = None

    @classmethod
    def create(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(
            config=config, cache_size=0, colors="nocolor", displayhook_class=_PrintResult
        )
        assert shell.display_formatter is not None
        shell.display_formatter.active_types = ["text/plain"]
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        shell.origins = Origins()
        return shell

    def run(self, source: str, extent: Extent = "all", ran_before: bool = False) -> dict[str, Any]:
        """Run a cell, and return what it printed, its error, an obstacle and its figures.

        If it `ran_before` without an error, on the student's computer, any error is an obstacle.
        """
        output, earlier = CappedText(), self.obstacle
        self.error, self._extent, self._ran_before = "", extent, ran_before
        self._met = ""
        with redirect_stdout(output), redirect_stderr(output):
            if self.run_cell(source).error_before_exec and ran_before:
                self._met = self.error
            figures = _take_figures()
        self.obstacle = earlier or self._met
        return {"text": output.text, "error": self.error, "obstacle": self._met, "figures": figures}

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        for node in nodelist:
            watch, before = Watch.noting(_ANSWERS, but=_HARMLESS), dict(self.user_ns)
            error = self._raised = None
            if self._extent == "all" or (
                self._extent == "definitions" and isinstance(node, _DEFINITIONS)
            ):
                shown = interactivity if node is nodelist[-1] else "none"
                with watch:
                    await super().run_ast_nodes([node], cell_name, shown, compiler, result)
                error, obstacle = self._raised, watch.obstacle
                if error and not self._is_at_fault(node, error):
                    obstacle = obstacle or describe_error(error)
                    self._met = self._met or obstacle
            else:
                obstacle = ast.unparse(node).partition("\n")[0]
            self.origins.record(node, Origin(obstacle, watch.borrowed or ""), before, self.user_ns)
            # A name that is unknown here may have come from a cell that was deleted.
            if error and not obstacle and not isinstance(error, NameError):
                return True
        return False

    def _is_at_fault(self, statement: ast.stmt, error: BaseException) -> bool:
        names = names_read(statement)
        modules = [
            value for name in names if isinstance(value := self.user_ns.get(name), ModuleType)
        ]
        return (
            is_own_fault(error)
            and not self._ran_before
            and not self.origins.of(names).obstacle
            and all(module.__name__.partition(".")[0] in COMPUTING for module in modules)
        )

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        self._raised = sys.exception()
        self.error = "".join(traceback.format_exception_only(self._raised)).strip()[-1000:]

    showsyntaxerror = showindentationerror = showtraceback

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def system(self, cmd: str) -> None:
        print(message("Shell commands are skipped in grading."))

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM), cmd)

    def ask_exit(self) -> None:
        """Ignore exit() and quit()."""


def _take_figures() -> list[str]:
    if (pyplot := sys.modules.get("matplotlib.pyplot")) is None:
        return []
    figures = []
    for number in pyplot.get_fignums()[:MAX_FIGURES]:
        with suppress(Exception):  # A figure that cannot be drawn costs no marks.
            png = io.BytesIO()
            pyplot.figure(number).savefig(png, format="png", dpi=80)
            if png.tell() <= MAX_FIGURE_BYTES:
                figures.append(base64.b64encode(png.getvalue()).decode())
    pyplot.close("all")
    return figures
