"""Assignment 3, second half: reservoir sampling and buffer k-means."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from clusterlab._core.types import Floats, Ints
from clusterlab.assignments import KMEANS
from clusterlab.assignments._shared import inputs
from clusterlab.assignments._shared.centroids import means, nearest
from clusterlab.checks import (
    Case,
    Mistake,
    QuickCase,
    Task,
    Wrong,
    as_array,
    counted,
    frequencies_fit,
    message,
    require,
    unpack,
)

_CLUSTERINGS_JUDGED = 5


def _reservoir_cases(rng: np.random.Generator) -> Iterator[Case]:
    # The first two tell c/t from c/(t - 1) and c/(t + 1), which long streams cannot.
    for capacity, t, d in [(1, 2, 1), (3, 4, 2), (4, int(rng.integers(12, 30)), 3)]:
        drawn = inputs.points(rng, capacity + 1, d)
        yield {"buffer": drawn[1:], "t": t, "x": drawn[0], "rng": inputs.seed(rng)}


def _reservoir_step(buffer: Any, t: int, x: Any, rng: np.random.Generator) -> Floats:
    taken = np.arange(len(buffer)) == rng.integers(max(t, len(buffer)))
    return np.where(taken[:, None], x, buffer)


def _evictions(buffers: Any, buffer: Floats, x: Floats) -> Ints:
    """Count how often each old point made way; the last count is of the calls that kept all."""
    results = np.array([as_array(result, buffer.shape) for result in buffers])
    present = (results[:, :, None] == np.vstack([buffer, x])).all(axis=3).any(axis=1)
    require(
        np.all(present.sum(axis=1) == len(buffer)),
        "The result should be the old buffer, with at most one point replaced by `x`.",
    )
    return (~present).sum(axis=0)


def _kept_with(probability: float, counts: Ints) -> bool:
    return frequencies_fit([counts[:-1].sum(), counts[-1]], [probability, 1 - probability])


def _judge_reservoir(buffers: Any, buffer: Floats, t: int, x: Floats, rng: Any) -> None:
    counts, c = _evictions(buffers, buffer, x), len(buffer)
    require(
        _kept_with(c / t, counts),
        message(
            "`x` was kept in {times} of {calls} calls. It should be about {expected:.0f}.",
            calls=len(buffers),
            times=counts[:-1].sum(),
            expected=len(buffers) * c / t,
        ),
    )
    require(
        frequencies_fit(counts, [*[1 / t] * c, 1 - c / t]),
        message(
            "In {calls} calls, the old points were replaced [{times}] times. "
            "These numbers should be about equal.",
            calls=len(buffers),
            times=counts[:-1],
        ),
    )


def _keeps_with(probability: Callable[[int, int], float]) -> Callable[..., bool]:
    return lambda buffers, buffer, t, x, rng: _kept_with(
        probability(len(buffer), t), _evictions(buffers, buffer, x)
    )


reservoir_step = Task(
    name="reservoir_step",
    section="buffer-kmeans",
    cases=_reservoir_cases,
    repeats=1000,
    reference=_reservoir_step,
    judge=_judge_reservoir,
    mistakes=[
        Mistake(
            "always-kept",
            "The new point always gets in, so the buffer forgets the beginning of the stream. "
            "Keep it only with probability c/t.",
            when=_keeps_with(lambda c, t: 1),
        ),
        Mistake(
            "one-in-t",
            "You keep the new point with probability 1/t. There are c places, so it should be c/t.",
            when=_keeps_with(lambda c, t: 1 / t),
        ),
        Mistake(
            "t-too-small",
            "You keep the new point with probability c/(t - 1). `t` counts the new point too, and "
            "`rng.integers(t)` already has t possible values.",
            when=_keeps_with(lambda c, t: c / (t - 1)),
        ),
        Mistake(
            "t-too-large",
            "You keep the new point with probability c/(t + 1). `t` counts the new point already.",
            when=_keeps_with(lambda c, t: c / (t + 1)),
        ),
        Mistake(
            "same-place",
            "The new point always takes the same place, so the other points stay for ever. "
            "Choose the place at random.",
            when=lambda buffers, buffer, t, x, rng: (
                np.count_nonzero(_evictions(buffers, buffer, x)[:-1]) == 1
            ),
        ),
        Mistake(
            "reversed",
            "You drop the new point with probability c/t. That is the probability of keeping it.",
            when=_keeps_with(lambda c, t: 1 - c / t),
        ),
        Mistake(
            "nothing-if-dropped",
            "When the point is dropped, you return nothing. Return the buffer in that case too.",
            when=lambda buffers, *case: 0 < buffers.count(None) < len(buffers),
        ),
    ],
    hints=[
        "There are two decisions: whether to keep the point, and if so, where.",
        "`rng.random() < p` is true with probability p, and `rng.integers(c)` draws a place.",
    ],
)


def _buffer_cases(rng: np.random.Generator) -> Iterator[Case]:
    # One point past a full buffer shows a t that is one too small; a long stream, a constant t.
    for n, k, m, d in [(3, 2, 2, 1), (3, 1, 2, 1), (9, 2, 2, 3), (30, 1, 1, 2)]:
        stream = rng.normal(size=(n, d)).round(3) + np.arange(n)[:, None] * 10
        case = {"stream": stream, "k": k, "m": m, "rng": inputs.seed(rng)}
        yield case if n > m * k else QuickCase(case)


def _arrivals(output: Any, stream: Floats) -> Ints:
    """Return when each point of the returned buffer arrived, in order."""
    buffer = as_array(unpack(output, "buffer", "centroids")[0], (None, stream.shape[1]), "buffer")
    same = (buffer[:, None] == stream).all(axis=2)
    require(same.any(axis=1).all(), "`buffer` holds a point that is not in the stream.")
    return np.sort(same.argmax(axis=1))


def _is_converged(centroids: Any, X: Any) -> bool:
    labels, k = nearest(X, centroids), len(centroids)
    return len(set(labels)) == k and np.allclose(means(X, labels, k), centroids, atol=1e-3)


def _stays(outputs: Any, stream: Floats) -> Ints:
    """Count the calls after which each point of the stream was in the buffer."""
    arrivals = np.concatenate([_arrivals(output, stream) for output in outputs])
    return np.bincount(arrivals, minlength=len(stream))


def _misfit(outputs: Any, stream: Floats, chances: Floats) -> int | None:
    """Return the first point that is not in the buffer with its chance, if there is one."""
    for i, (count, p) in enumerate(zip(_stays(outputs, stream), chances, strict=True)):
        if not frequencies_fit([count, len(outputs) - count], [p, 1 - p]):
            return i
    return None


def _judge_buffer(outputs: Any, stream: Floats, k: int, m: int, rng: Any) -> None:
    (n, d), size = stream.shape, min(len(stream), m * k)
    for output in outputs:
        arrivals = _arrivals(output, stream)
        require(
            len(arrivals) == size,
            counted(
                "`buffer` should hold {count} point, not {given}.",
                "`buffer` should hold {count} points, not {given}.",
                size,
                given=len(arrivals),
            ),
        )
        require(len(set(arrivals)) == size, "`buffer` holds the same point twice.")
    if (i := _misfit(outputs, stream, np.full(n, size / n))) is not None:
        raise Wrong(
            message(
                "`stream[{i}]` ended in the buffer in {times} of {calls} calls. "
                "In a fair sample it would be about {expected:.0f}.",
                calls=len(outputs),
                i=i,
                times=_stays(outputs, stream)[i],
                expected=len(outputs) * size / n,
            )
        )
    for buffer, centroids in outputs[:_CLUSTERINGS_JUDGED]:
        require(
            _is_converged(as_array(centroids, (k, d), "centroids"), buffer),
            "`centroids` is not a result of k-means on your `buffer`: each centroid should be the "
            "mean of the points of the buffer that are nearest to it.",
        )


def _offers_with(kept: Callable[[Ints, int, int], Any]) -> Callable[..., bool]:
    """Recognise an answer that lets row i into a full buffer with the chance ``kept(i, c, n)``."""

    def recognise(outputs: Any, stream: Floats, k: int, m: int, rng: Any) -> bool:
        rows, c = np.arange(len(stream)), m * k
        enters = np.where(rows < c, 1, np.clip(kept(rows, c, len(rows)), 0, 1))
        spared = np.where(rows < c, 1, 1 - enters / c)
        chances = enters * [spared[i + 1 :].prod() for i in rows]
        return _misfit(outputs, stream, chances) is None

    return recognise


buffer_kmeans = Task(
    name="buffer_kmeans",
    section="buffer-kmeans",
    cases=_buffer_cases,
    repeats=100,
    judge=_judge_buffer,
    uses=["reservoir_step"],
    allows=KMEANS,
    mistakes=[
        Mistake(
            "capacity-m",
            "Your buffer holds m points. It has room for m points per cluster.",
            when=lambda outputs, stream, k, m, rng: len(_arrivals(outputs[0], stream)) == m,
        ),
        Mistake(
            "first-points",
            "Your buffer is just the first points of the stream. `reservoir_step` returns the new "
            "buffer: offer it every later point, and keep what it returns.",
            when=_offers_with(lambda i, c, n: 0),
        ),
        Mistake(
            "latest-points",
            "Your buffer is just the latest points. Every point must have the same chance.",
            when=lambda outputs, stream, k, m, rng: not _stays(outputs, stream)[: -m * k].any(),
        ),
        Mistake(
            "whole-stream",
            "Your centroids come from the whole stream, which a streaming method no longer has. "
            "Cluster the buffer.",
            when=lambda outputs, stream, k, m, rng: _is_converged(outputs[0][1], stream),
        ),
        Mistake(
            "t-from-zero",
            "Your `t` is one too small, so the first point after the buffer fills always gets in. "
            "The point `stream[i]` has t = i + 1.",
            when=_offers_with(lambda i, c, n: c / i),
        ),
        Mistake(
            "t-restarted",
            "You count `t` from the moment when the buffer is full. Count from the first point of "
            "the stream.",
            when=_offers_with(lambda i, c, n: c / (i + 1 - c)),
        ),
        Mistake(
            "t-is-length",
            "You pass the length of the whole stream as `t`, so the first points stay too often. "
            "Pass the number of points seen so far.",
            when=_offers_with(lambda i, c, n: c / n),
        ),
    ],
    hints=[
        "The first m * k points fill the buffer. Each later one goes through `reservoir_step`.",
        "`t` counts from 1, so the point `stream[i]` has t = i + 1.",
    ],
)

TASKS = [reservoir_step, buffer_kmeans]
