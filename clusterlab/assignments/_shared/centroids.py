"""What the tasks on k-means share: clusterlab's steps, under the statements' signatures."""

from typing import Any

import numpy as np

import clusterlab as cl
from clusterlab._core.points import as_points
from clusterlab._core.types import Floats, Ints

#: Library functions that find the nearest centroid in one call.
NEAREST_NEIGHBOUR_SEARCH = (
    "sklearn.pairwise_distances_argmin",
    "sklearn.pairwise_distances_argmin_min",
    "sklearn.neighbors",
    "scipy.KDTree",
)


def squares(X: Any, centroids: Any) -> Floats:
    """Return the squared distance from each point to each centroid."""
    from clusterlab.cluster.kmeans import squared_distance

    A, B = as_points(X), as_points(centroids, "centroids")
    return np.array([[squared_distance(A, i, B, j) for j in range(len(B))] for i in range(len(A))])


def own_squares(X: Any, labels: Any, centroids: Any) -> Floats:
    """Return each point's term of the inertia."""
    return squares(X, centroids)[np.arange(len(X)), labels]


def nearest(X: Any, centroids: Any) -> Ints:
    """Return the label of each point."""
    from clusterlab.cluster.kmeans import nearest_centroid

    return nearest_centroid(X, centroids)


def means(X: Any, labels: Any, k: int) -> Floats:
    """Return the centroid of each cluster."""
    points = as_points(X)
    return np.array([points[np.equal(labels, j)].mean(axis=0) for j in range(k)])


def has_near_tie(X: Floats, centroids: Floats) -> bool:
    """Tell whether rounding could decide which centroid some point joins."""
    ranked = np.sort(squares(X, centroids), axis=1)
    return len(centroids) > 1 and bool(np.any(ranked[:, 1] - ranked[:, 0] < 1e-6))


def clean_run(X: Floats, start: Floats, passes: int) -> bool:
    """Tell whether k-means takes at least so many `passes`, and meets no tie or empty cluster."""
    steps = cl.kmeans(X, len(start), init=start, steps=True).steps or ()
    return len(steps) >= passes and not any(
        step.restarted or has_near_tie(X, step.start) for step in steps
    )
