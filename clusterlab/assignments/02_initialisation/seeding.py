"""Assignment 2, first part: the k-means++ start."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from clusterlab._core.types import Floats, Ints
from clusterlab.assignments._shared import inputs
from clusterlab.assignments._shared.centroids import squares
from clusterlab.checks import (
    Case,
    Mistake,
    QuickCase,
    Task,
    accepts,
    as_array,
    frequencies_fit,
    message,
    require,
)

#: Turns the squared distances from the points to the chosen centroids into the points' weights.
Weighting: TypeAlias = Callable[[Floats], Floats]


def _nearest_square(to_chosen: Floats) -> Floats:
    return to_chosen.min(axis=1)


def _nearest_distance(to_chosen: Floats) -> Floats:
    return np.sqrt(to_chosen.min(axis=1))


def _start_cases(rng: np.random.Generator) -> Iterator[Case]:
    # A bunch and a stray point: how often the stray is drawn tells the rules apart.
    stray = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1], [0, 2], [1, 2], [6, 1]])
    three_groups = np.array([[0.0], [1], [5], [6], [20]])
    for X, k in [(inputs.points(rng, 3), 1), (three_groups, 3), (stray, 2)]:
        moved = rng.permutation(X) * rng.integers(1, 4) + rng.integers(10, size=X.shape[1])
        yield {"X": moved, "k": k, "rng": inputs.seed(rng)}
    yield QuickCase(X=inputs.points(rng, 4, 3), k=4, rng=inputs.seed(rng))


def _rows_drawn(starts: Any, X: Floats, k: int) -> Ints:
    centroids = np.array([as_array(start, (k, X.shape[1])) for start in starts])
    same = np.isclose(centroids[:, :, None], X).all(axis=3)
    require(same.any(axis=2).all(), "Every centroid should be one of the rows of `X`.")
    return same.argmax(axis=2)


def _odds(X: Floats, k: int, weighting: Weighting) -> Floats:
    """Return the probability of every sequence of k rows, with one axis per draw."""
    between, odds = squares(X, X), np.full(len(X), 1 / len(X))
    for _ in range(k - 1):
        weights = np.array([weighting(between[:, chosen]) for chosen in np.ndindex(odds.shape)])
        following = weights / weights.sum(axis=1, keepdims=True)
        odds = odds[..., None] * following.reshape(*odds.shape, -1)
    return odds


def _require_odds(rows: Ints, odds: Floats, first_draw: int = 0) -> None:
    for draw in range(first_draw, odds.ndim):
        expected = np.moveaxis(odds, draw, 0).reshape(len(odds), -1).sum(axis=1)
        counts = np.bincount(rows[:, draw], minlength=len(odds))
        worst = np.abs(counts - len(rows) * expected).argmax()
        require(
            frequencies_fit(counts, expected),
            message(
                "Centroid {draw} was `X[{row}]` in {times} of {calls} calls. "
                "With k-means++ it would be about {expected:.0f}.",
                calls=len(rows),
                draw=draw,
                row=worst,
                times=counts[worst],
                expected=len(rows) * expected[worst],
            ),
        )
    sequences = np.bincount(np.ravel_multi_index(tuple(rows.T), odds.shape), minlength=odds.size)
    require(
        frequencies_fit(sequences, odds),
        message(
            "In {calls} calls, some starts came up far more or less often than with k-means++.",
            calls=len(rows),
        ),
    )


def _judge_start(starts: Any, X: Floats, k: int, rng: Any) -> None:
    rows = _rows_drawn(starts, X, k)
    require(all(len(set(start)) == k for start in rows), "A start holds the same point twice.")
    _require_odds(rows, _odds(X, k, _nearest_square))


def _draws_by(weighting: Weighting) -> Callable[..., bool]:
    return lambda starts, X, k, rng: accepts(
        _require_odds, _rows_drawn(starts, X, k), _odds(X, k, weighting)
    )


def _always_farthest(starts: Any, X: Floats, k: int, rng: Any) -> bool:
    possible = _odds(X, k, lambda d2: 1.0 * (d2.min(axis=1) == d2.min(axis=1).max())) > 0
    return bool(possible[tuple(_rows_drawn(starts, X, k).T)].all())


plus_plus_start = Task(
    name="plus_plus_start",
    section="kmeans-plus-plus",
    cases=inputs.also_enlarged(_start_cases, "X"),
    repeats=300,
    judge=_judge_start,
    mistakes=[
        Mistake(
            "row-numbers",
            "You return the numbers of the chosen rows. Return the rows themselves.",
            when=lambda starts, X, k, rng: (
                np.shape(starts)[1:] == (k,) and bool(np.isin(starts, range(len(X))).all())
            ),
        ),
        Mistake(
            "always-the-same",
            "Every call gives the same start, so restarts would be of no use. Draw from `rng`, and "
            "do not make a generator of your own with a fixed seed.",
            when=lambda starts, *case: all(start == starts[0] for start in starts),
            section="restarts",
        ),
        Mistake(
            "first-not-random",
            "Your first centroid is always the same point. Draw it too, with equal probabilities.",
            when=lambda starts, X, k, rng: len(set(_rows_drawn(starts, X, k)[:, 0])) == 1,
        ),
        Mistake(
            "farthest-point",
            "You always take the farthest point. Draw one, with probabilities in proportion to "
            "the squared distances.",
            when=_always_farthest,
        ),
        Mistake(
            "not-squared",
            "Your probabilities follow the distances. They should follow their squares.",
            when=_draws_by(_nearest_distance),
        ),
        Mistake(
            "uniform",
            "All the points are equally likely in your draws. Pass the probabilities as `p`.",
            when=lambda *seen: (
                _draws_by(lambda d2: 1.0 * (d2.min(axis=1) > 0))(*seen)
                or _draws_by(lambda d2: np.ones(len(d2)))(*seen)
            ),
        ),
        Mistake(
            "newest-only",
            "You measure only to the newest centroid. Each point measures to the nearest of all "
            "those chosen so far.",
            when=_draws_by(lambda d2: d2[:, -1]),
        ),
        Mistake(
            "first-only",
            "You measure only to the first centroid. Update the distances after each draw.",
            when=_draws_by(lambda d2: d2[:, 0]),
        ),
        Mistake(
            "all-centroids",
            "You add up the squared distances to all the centroids so far. Keep only the smallest, "
            "so that a chosen point has no chance of being drawn again.",
            when=_draws_by(lambda d2: d2.sum(axis=1)),
        ),
    ],
    hints=[
        "Keep a list of the centroids so far, and add one in each round of a loop.",
        "In each round, find every point's squared distance to every centroid so far, and keep "
        "the smallest for each point.",
        "`rng.choice(n, p=p)` draws a number below n. The n probabilities must add up to 1.",
    ],
)

TASKS = [plus_plus_start]
