"""The grader's end of a student's process: ask it something, and stop it if it oversteps."""

import json
import math
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

import psutil

from clusterlab._core.messages import Message, message
from clusterlab.checks.clock import Stopwatch, slowdown
from clusterlab.runner.errors import GradingError
from clusterlab.runner.sandbox.limits import (
    MAX_REPLY_BYTES,
    MAX_WRITTEN_BYTES,
    WALL_FACTOR,
    Limits,
)

_WATCH_SECONDS = 0.05
_READING_SECONDS = 0.01


class Halted(Exception):
    """The process is dead. Only the use of processor time shows that its code `is_at_fault`."""

    def __init__(self, reason: Message, is_at_fault: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.is_at_fault = reason, is_at_fault


class Process:
    """A running `worker`. Nothing that it says is trusted, but for its greeting."""

    def __init__(
        self, requests: IO[bytes], replies: IO[bytes], limits: Limits, kill_rest: Callable[[], None]
    ) -> None:
        self._requests, self._replies, self._limits = requests, replies, limits
        self._kill_rest = kill_rest
        greeting = json.loads(replies.readline() or "{}")
        if "pid" not in greeting:
            self._hang_up()
            cause = greeting.get("failure", "it ended at once")
            raise GradingError(f"A process for students' code could not be started: {cause}.")
        self._process = psutil.Process(greeting["pid"])
        self._memory_at_start = self._process.memory_info()
        self._lock = threading.Lock()
        self._started: tuple[float, float, int] | None = None
        self._offence: Halted | None = None
        self._wall, self._reading = Stopwatch(), (-math.inf, 0.0, 0)
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, *request: Any) -> Any:
        """Call a method of the `Worker`, and return its answer or raise `Halted`."""
        try:
            with self._lock:
                self._started = self._usage()
            pickle.dump(request, self._requests)
            self._requests.flush()
            line = self._replies.readline(MAX_REPLY_BYTES)
            self._enforce()
            if len(line) == MAX_REPLY_BYTES:
                self._offence = Halted(message("The code returned too much data."))
            answer = json.loads(line)
        except (OSError, ValueError, RecursionError, psutil.Error):
            self._offence = self._offence or Halted(message("The code crashed or ended Python."))
        with self._lock:
            self._started = None
        if self._offence:
            raise self._offence
        return answer

    def kill(self) -> None:
        """End the process and whatever it has started. Any thread may call this."""
        self._kill_rest()
        with suppress(psutil.Error):
            self._process.kill()

    def close(self) -> None:
        """End the process and free all that it held."""
        self._closed.set()
        self.kill()
        self._hang_up()

    def _hang_up(self) -> None:
        with suppress(OSError):
            self._requests.close()
        self._replies.close()

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            self._enforce()

    def _enforce(self) -> None:
        with self._lock, suppress(psutil.Error):
            if self._started is not None and (offence := self._find_offence(self._started)):
                self._offence = self._offence or offence
                self.kill()

    def _find_offence(self, started: tuple[float, float, int]) -> Halted | None:
        wall, cpu, written = (now - then for now, then in zip(self._usage(), started, strict=True))
        limit = self._limits.seconds * slowdown()
        if cpu > limit:
            text = message(
                "The code ran past the limit of {seconds:g} seconds of processor time.",
                seconds=limit,
            )
            return Halted(text, is_at_fault=True)
        if wall > WALL_FACTOR * limit and not self._wants_processor():
            text = message(
                "The code waited past the limit of {seconds:g} seconds.",
                seconds=WALL_FACTOR * limit,
            )
            return Halted(text)
        memory, start = self._process.memory_info(), self._memory_at_start
        # Addresses that are taken but unused count too, or later tasks would find none left.
        if max(memory.rss - start.rss, (memory.vms - start.vms) / 1.5) > self._limits.memory:
            size = self._limits.megabytes
            return Halted(message("The code used more than {size:,} MB of memory.", size=size))
        if written > MAX_WRITTEN_BYTES:
            size = MAX_WRITTEN_BYTES >> 20
            return Halted(message("The code wrote more than {size} MB.", size=size))
        return None

    def _wants_processor(self) -> bool:
        """Tell whether it is only held up by other programs. Linux alone can say."""
        return bool(psutil.LINUX and self._process.status() == psutil.STATUS_RUNNING)

    def _usage(self) -> tuple[float, float, int]:
        """Return the seconds on the wall and of the processor, and the bytes written."""
        # Most requests take less time than asking the system would.
        if (wall := self._wall.read()) - self._reading[0] > _READING_SECONDS:
            times = self._process.cpu_times()
            self._reading = wall, times.user + times.system, self._bytes_written()
        return self._reading

    def _bytes_written(self) -> int:
        """Return 0 where the system does not count them, as on macOS."""
        try:
            counters = self._process.io_counters()
        except (AttributeError, NotImplementedError, OSError, ValueError, psutil.AccessDenied):
            return 0
        return int(getattr(counters, "write_chars", counters.write_bytes))
