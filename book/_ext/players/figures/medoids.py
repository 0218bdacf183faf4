"""k-means and k-medoids, as outliers move away from two groups."""

import numpy as np

import clusterlab as cl
from clusterlab import datasets
from clusterlab._core.types import Floats, Ints

from ...texts import gettext
from .. import scene
from ..scene import Each, Frame, Panel, Pick, Player, View

_PLACES = list(range(6, 23))
_SHOWN = np.array([[-2.5, -2], [23.5, 2]])


def _panel(title: str, samples: list[Floats], centres: list[Floats]) -> tuple[Panel, list[Ints]]:
    centres = [pair[pair[:, 0].argsort()] for pair in centres]  # The left one keeps its colour.
    labels = list(map(cl.nearest_centroid, samples, centres))
    marks = [
        scene.points(Each(samples), Each(labels), size=7),
        scene.stars(Each(centres), np.arange(2), size=17),
    ]
    pick = Pick("x", _PLACES)
    panel = scene.plane(title, _SHOWN, marks, aspect=4.5, margin=0, columns=(12, 12), pick=pick)
    return panel, labels


def _frame(place: int, group: Ints, by_means: Ints, by_medoids: Ints) -> Frame:
    joined = [len(set(labels[group >= 0])) == 1 for labels in (by_means, by_medoids)]
    texts = [
        gettext("Both methods separate the two groups."),
        gettext("k-means joins the two groups. k-medoids still separates them."),
        gettext("Both methods join the two groups, and give the outliers a cluster."),
    ]
    return Frame(f"x₁ = {place}", texts[sum(joined)])


def _view(count: int) -> View:
    samples = [datasets.groups_and_outliers(place, count)[0] for place in _PLACES]
    group = datasets.groups_and_outliers(0, count)[1]
    above, by_means = _panel(
        "k-means", samples, [cl.kmeans(X, 2, n_init=50, rng=0).centroids for X in samples]
    )
    medoids = [X[cl.kmedoids(X, 2, rng=0).medoids] for X in samples]
    below, by_medoids = _panel(gettext("k-medoids"), samples, medoids)
    frames = [
        _frame(place, group, *labels)
        for place, *labels in zip(_PLACES, by_means, by_medoids, strict=True)
    ]
    return View(frames, [above, below], start=2)


def player() -> Player:
    return Player(
        gettext(
            "Move the outliers away. The stars are the centroids and the medoids. One centroid "
            "follows the outliers, and then leaves its group. Both medoids stay in their groups "
            "much longer."
        ),
        gettext("Place"),
        500,
        [gettext("Outliers")],
        {(str(count),): _view(count) for count in (1, 3)},
        keeping_frame=[gettext("Outliers")],
    )
