"""Watch a student's function as it runs: stop an endless loop, and notice a borrowed answer.

Python's tracing hook does both without threads or signals, so it works on Windows and in the
browser. It sees the calls that really happen, under whatever alias and through whatever helper.
It catches shortcuts and accidents; it is no sandbox.
"""

import dis
import math
import sys
from collections.abc import Callable, Sequence
from functools import cache
from time import monotonic
from types import CodeType, FrameType
from typing import Any, Literal

from clusterlab.checks.blame import describe_error, is_own_fault, is_students
from clusterlab.checks.clock import IN_BROWSER, Stopwatch, busy_time, slowdown
from clusterlab.checks.task import Task

#: Processor seconds for one call, on an ordinary computer. Right answers take milliseconds.
TIME_LIMIT = 2.0
#: A function that waits uses no processor time, so the clock on the wall has a limit too.
_WALL_FACTOR = 5
#: Above this share of the processor, a function is not waiting, but held up by other programs.
_IDLE_SHARE = 0.02
#: The browser runs clusterlab's loops as Python.
_BROWSER_FACTOR = 5 if IN_BROWSER else 1

_FORBIDDEN = ("clusterlab.checks",)
#: The checker's own code that an answer runs into: stand-ins, and what catches its prints.
_ALLOWED = ("clusterlab.stand_in", "clusterlab.hushed", "clusterlab._ShortBuffer")
#: Importing and compiling do not count towards the limit.
_UNTIMED = {"importlib", "_frozen_importlib", "numba"}
#: ``while True: pass`` on one line, in which Python reports no new line.
_JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])
#: How often the clocks are read while the student's lines run.
_LOOK_SECONDS = 0.02

_Role = (
    Literal["untimed", "allowed", "forbidden", "student's", "student's, with a loop on one line"]
    | None
)


class Stopped(BaseException):
    """Ends the student's function. ``except Exception`` in it does not catch this.

    Python switches tracing off when the hook raises. If a bare ``except:`` swallows this, it is
    freed, and takes that moment to switch tracing on again.
    """

    def __init__(self, resume: Callable[[], None] = lambda: None) -> None:
        super().__init__()
        self._resume = resume

    def __del__(self) -> None:
        self._resume()


class Watch:
    """Calls functions under watch. Afterwards, its attributes say what it saw.

    Without a `task`, nothing is forbidden.
    """

    def __init__(self, task: Task | None = None, seconds: float = TIME_LIMIT) -> None:
        self._forbids = (*_FORBIDDEN, *task.forbids) if task else ()
        self._allows = (*_ALLOWED, *task.allows) if task else ()
        self._roles = _known_roles(self._forbids, self._allows)
        self._seconds, self._next_look = seconds * _BROWSER_FACTOR, 0.0
        self._wall, self._start = Stopwatch(), busy_time()
        self._paused_at: float | None = None
        self._calling = self._trusting = False
        #: The limit in seconds that was passed, and whether that was by waiting.
        self.timed_out, self.waited = 0.0, False
        self.borrowed: str | None = None
        #: The first error that was no fault of the student's code, even if that caught it.
        self.obstacle = ""

    @classmethod
    def noting(cls, functions: Sequence[str], but: Sequence[str]) -> "Watch":
        """Return a watch that stops nothing, and notes a call to `functions` as borrowed."""
        watch = cls(seconds=math.inf)
        watch._forbids, watch._allows = (*_FORBIDDEN, *functions), (*_ALLOWED, *but)
        watch._roles = _known_roles(watch._forbids, watch._allows)
        return watch

    def __enter__(self) -> None:
        """Watch all that is called in the block."""
        self._previous = sys.gettrace()
        self._calling, self._wall, self._start = True, Stopwatch(), busy_time()
        sys.settrace(self._on_call)

    def __exit__(self, *exception: object) -> None:
        self._calling = False
        sys.settrace(self._previous)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Return ``function(*arguments)``, or raise `Stopped`."""
        with self:
            return function(*arguments)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        # This runs at every call of a Python function, so each one's role is worked out once.
        try:
            role = self._roles[id(frame.f_code)][0]
        except KeyError:
            role = _role(frame, self._forbids, self._allows)
            self._roles[id(frame.f_code)] = role, frame.f_code
        if role is None or self._paused_at is not None:
            return None
        if role == "untimed":
            self._paused_at = busy_time()
            frame.f_trace_lines = False
            return self._until_unpaused
        if self._trusting:
            return None
        if role == "allowed":
            self._trusting = True
            frame.f_trace_lines = False
            return self._until_trust_ends
        if role == "forbidden":
            self.borrowed = self.borrowed or _public_name(frame)
            if self._seconds < math.inf:
                raise Stopped
            return None
        if self._seconds == math.inf:
            frame.f_trace_lines = False
        elif role == "student's, with a loop on one line":
            frame.f_trace_opcodes = True
        return self._on_line

    def _until_unpaused(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "return" and self._paused_at is not None:
            self._start += busy_time() - self._paused_at
            self._paused_at = None
        return self._until_unpaused

    def _until_trust_ends(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._trusting = event != "return"
        return self._until_trust_ends

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception":
            if isinstance(error := argument[1], Exception) and not is_own_fault(error):
                self.obstacle = self.obstacle or describe_error(error)
            return self._on_line
        if (now := monotonic()) < self._next_look:
            return self._on_line
        self._next_look = now + _LOOK_SECONDS
        # Reading the processor's clock is slow, so the wall's decides when that is worth it.
        if (wall := self._wall.read()) > self._seconds:
            limit = self._seconds * slowdown()
            busy = wall if IN_BROWSER else busy_time() - self._start
            is_busy = busy > limit
            if is_busy or (wall > _WALL_FACTOR * limit and busy < _IDLE_SHARE * wall):
                self.timed_out, self.waited = limit * (1 if is_busy else _WALL_FACTOR), not is_busy
                self._next_look = 0
                raise Stopped(self._resume)
        return self._on_line

    def _resume(self) -> None:
        if self._calling:
            sys._getframe(2).f_trace = self._on_line
            sys.settrace(self._on_call)


def trusted(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a function so that a watched answer may call it, whatever it calls in turn."""

    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **keywords)

    return stand_in


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


@cache
def _known_roles(*rules: tuple[str, ...]) -> dict[int, tuple[_Role, CodeType]]:
    """Return the roles found so far under these rules. Holding the code keeps its id unique."""
    return {}


def _role(frame: FrameType, forbids: tuple[str, ...], allows: tuple[str, ...]) -> _Role:
    module, function = _module(frame), frame.f_code.co_qualname
    if module.partition(".")[0] in _UNTIMED:
        return "untimed"
    if module == __name__ and function == "Watch.__exit__":
        return None
    if _is_among(module, function, allows):
        return "allowed"
    if _is_among(module, function, forbids):
        return "forbidden"
    if not is_students(frame):
        return None
    is_tight = _JUMP_TO_ITSELF in frame.f_code.co_code
    return "student's, with a loop on one line" if is_tight else "student's"


def _is_among(module: str, function: str, patterns: tuple[str, ...]) -> bool:
    package, *names = f"{module}.{function}".split(".")
    return any(f"{package}.{name}" in patterns for name in names)


def _public_name(frame: FrameType) -> str:
    return f"{_module(frame).partition('.')[0]}.{frame.f_code.co_qualname.split('.')[0]}"
