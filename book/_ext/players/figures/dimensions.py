"""The distances within and between two groups, as features are added."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from clusterlab import datasets
from clusterlab._core.types import Floats

from ...texts import gettext
from .. import scene
from ..scene import Each, Frame, Panel, Pick, Player, View

_FEATURES = (2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
_EDGES = np.linspace(0, 2.5, 126)


def _outlines(within: Floats, between: Floats) -> Floats:
    """Return the corners of two histograms, of which the higher reaches 1."""
    counts = np.array([np.histogram(values, _EDGES)[0] for values in (within, between)])
    heights = np.pad(counts.repeat(2, axis=1) / counts.max(), [(0, 0), (1, 1)])
    return np.array([np.column_stack([_EDGES.repeat(2), row]) for row in heights])


def _view(shift: float) -> View:
    outlines, shares = [], []
    for d in _FEATURES:
        X, group = datasets.groups_in_many_dimensions(d)
        X[:, 1:] += shift * group[:, np.newaxis]
        distances, same = pdist(X), pdist(group[:, np.newaxis]) == 0
        distances /= distances.mean()
        outlines.append(_outlines(distances[same], distances[~same]))
        nearest = squareform(distances).argsort(axis=1)[:, 1]
        shares.append(100 * np.mean(group[nearest] == group))
    curve = np.column_stack([np.log10(_FEATURES), shares])
    names = [gettext("same group"), gettext("different groups")]
    histograms = [
        scene.lines(Each(outlines), np.arange(2), look="area territory"),
        scene.lines(Each(outlines), np.arange(2)),
        scene.lines([[(0.05, y), (0.17, y)] for y in (1.3, 1.14)], np.arange(2)),
        scene.labels([(0.17, 1.3), (0.17, 1.14)], names, (6, 4)),
    ]
    panels = [
        Panel(
            gettext("Distances between the points"),
            (gettext("distance / mean distance"), gettext("pairs")),
            (0, 2.6),
            (0, 1.4),
            histograms,
            columns=(7, 12),
            aspect=1.6,
            y_ticks={},
        ),
        Panel(
            gettext("Neighbour in the same group"),
            (gettext("features"), gettext("% of the points")),
            scene.padded(curve[:, 0]),
            (45, 105),
            [
                scene.lines([curve], "grey"),
                scene.points(curve, "ink", size=6),
                scene.ring(Each(curve)),
            ],
            columns=(5, 12),
            x_ticks={1: "10", 2: "100", 3: "1,000"},
            pick=Pick("x", curve[:, 0]),
        ),
    ]
    frames = [
        Frame(
            gettext("{d} features", d=d),
            gettext(
                "The nearest neighbour is in the same group for {share:.0f}% of the points.",
                share=share,
            ),
        )
        for d, share in zip(_FEATURES, shares, strict=True)
    ]
    return View(frames, panels)


def player() -> Player:
    return Player(
        gettext(
            "Add features to 200 points in two groups. Irrelevant features make the two "
            "histograms overlap, and the nearest neighbour is more and more often in the wrong "
            "group. If the groups differ by one standard deviation in each new feature, the "
            "histograms separate."
        ),
        gettext("Features"),
        700,
        [gettext("New features")],
        {(gettext("Irrelevant"),): _view(0), (gettext("Relevant"),): _view(1)},
        keeping_frame=[gettext("New features")],
    )
