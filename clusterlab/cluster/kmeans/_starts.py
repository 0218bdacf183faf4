"""k-means++, for several starts at once and with distances from the sketch."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from clusterlab._core.aligned import aligned_zeros
from clusterlab._core.compile import lean_kernel
from clusterlab._core.progress import Progress
from clusterlab._core.threads import parallel_map, spans, stop_if_cancelled
from clusterlab._core.types import Floats, Ints
from clusterlab.cluster._exact import too_few_distinct_points
from clusterlab.cluster.kmeans._margins import new_scratch
from clusterlab.cluster.kmeans._products import block_and_error, estimate_by_products
from clusterlab.cluster.kmeans._runs import batches
from clusterlab.cluster.kmeans._sketch import (
    BLOCK,
    TILE,
    Singles,
    Sketch,
    estimate,
    gather,
    is_wide,
    place,
    whole_tiles,
)

_BLURRED = 1e-10  # Below this share of the squared radius, the sketch's distances are too rough.
_TIED = 1 + 1e-6  # So that rounding, which varies with the processor, does not decide a tie.
_DIFFERENCES_AT_ONCE = 2**15


def spread_starts(
    points: Floats,
    sketch: Sketch | None,
    k: int,
    count: int,
    generator: np.random.Generator,
    trials: int | None = None,
) -> Floats:
    """Return `count` starts by k-means++. The first j rows of each are a start for j clusters."""
    # All that is random is drawn first, so the order in which the threads work does not matter.
    draws = generator.random((count, k, trials or whole_tiles(2 + int(math.log(k)))))
    exact = partial(_measure, points)
    work = batches(points, count)
    distances_from: Callable[[Floats], np.ndarray]
    if sketch is None:
        distances_from, floor = exact, 0.0
    elif is_wide(sketch):
        distances_from = partial(_estimate_wide, sketch)
        floor = float(8 * block_and_error(sketch)[1] * np.square(sketch.lengths).sum())
    else:
        distances_from = partial(_estimate, sketch, _in_blocks(sketch))
        floor = len(points) * _BLURRED * sketch.radius**2

    def some_starts(batch: slice) -> Floats:
        starts, found = _spread(points, draws[batch], distances_from, floor)
        for r in np.flatnonzero(found < k):  # What was left to tell apart is too fine for a sketch.
            (starts[r],), (distinct,) = _spread(points, draws[batch][r : r + 1], exact, 0)
            if distinct < k:
                raise too_few_distinct_points(k, int(distinct))
        return starts

    label = "Batches of k-means++ starts" if len(work) > 1 else None
    return np.concatenate(parallel_map(some_starts, work, label=label, data_size=points.size))


def _spread(
    points: Floats, draws: Floats, distances_from: Callable[[Floats], np.ndarray], floor: float
) -> tuple[Floats, Ints]:
    """Return a start for each table of uniform `draws`, and how many of its centroids are valid.

    A centroid is not valid if W had fallen to `floor` before it was chosen.
    """
    (count, k, trials), n = draws.shape, len(points)
    drawn = np.empty((count, trials), np.intp)
    starts, inertias = np.zeros((count, k, points.shape[1])), np.zeros((count, k - 1))
    starts[:, 0] = points[(draws[:, 0, 0] * n).astype(np.intp)]
    # A point's weight is its squared distance to the nearest centroid so far.
    weights = distances_from(starts[:, 0].copy())
    with Progress("k-means++ centroids", k) as progress:
        for j in range(1, k):
            stop_if_cancelled()
            running = weights.cumsum(axis=1, dtype=np.float64)
            inertias[:, j - 1] = totals = running[:, -1].tolist()
            if max(totals) <= floor:
                break
            for r, total in enumerate(totals):
                drawn[r] = running[r].searchsorted(draws[r, j] * total, side="right")
            candidates = points.take(drawn.ravel(), axis=0, mode="clip")
            if_chosen = distances_from(candidates)
            by_start = if_chosen.reshape(count, trials, n)
            sums = np.minimum(by_start, weights[:, None], out=by_start).sum(axis=2).tolist()
            best = [r * trials + _first_least(row) for r, row in enumerate(sums)]
            starts[:, j], weights = candidates.take(best, axis=0), if_chosen.take(best, axis=0)
            progress.update(j + 1)
    return starts, 1 + (inertias > floor).sum(axis=1)


def _first_least(inertias: list[float]) -> int:
    limit = min(inertias) * _TIED
    return next(trial for trial, inertia in enumerate(inertias) if inertia <= limit)


def _measure(points: Floats, candidates: Floats) -> Floats:
    """Return the squared distances, with a row per candidate and a column per point."""
    groups = spans(len(candidates), max(1, _DIFFERENCES_AT_ONCE // points.size))
    differences = (points - candidates[start:stop, None] for start, stop in groups)
    return np.concatenate([np.einsum("cif,cif->ci", each, each) for each in differences])


def _estimate_wide(sketch: Sketch, candidates: Floats) -> Singles:
    """Like `_measure`, but from products on the sketch, and in its units."""
    everyone = np.arange(len(sketch.rows), dtype=np.uint32)
    distances = np.empty((len(candidates), len(everyone)), np.float32)
    scratch = new_scratch(sketch, len(candidates))
    estimate_by_products(sketch, everyone, candidates, scratch, *block_and_error(sketch), distances)
    return distances


def _in_blocks(sketch: Sketch) -> Singles:
    """Gather the whole sketch into blocks once, since every candidate meets every point."""
    n, features = sketch.rows.shape
    blocks = aligned_zeros(math.ceil(n / BLOCK), features, BLOCK)
    everyone = np.arange(n, dtype=np.uint32)
    for block, (start, stop) in zip(blocks, spans(n, BLOCK), strict=True):
        gather(sketch.rows, everyone[start:stop], block)
    return blocks


def _estimate(sketch: Sketch, blocks: Singles, candidates: Floats) -> Singles:
    """Like `_measure`, but on the sketch and in its units."""
    centres = np.zeros((whole_tiles(len(candidates)), blocks.shape[1]), np.float32)
    place(sketch, candidates, centres)
    distances = np.empty((len(centres), len(blocks), BLOCK), np.float32)
    _estimate_blocks(blocks, centres, np.zeros((TILE, BLOCK), np.float32), distances)
    return distances.reshape(len(centres), -1)[: len(candidates), : len(sketch.rows)]


@lean_kernel
def _estimate_blocks(blocks: Singles, centres: Singles, table: Singles, out: Singles) -> None:
    width = table.shape[1]
    for b in range(len(blocks)):
        for j in range(0, len(centres), TILE):
            estimate(blocks[b], width, centres, j, table)
            for row in range(TILE):
                for p in range(width):
                    out[j + row, b, p], table[row, p] = table[row, p], 0
