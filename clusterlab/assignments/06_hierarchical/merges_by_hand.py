"""By hand: three linkages on five points, and Ward's distance."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from statistics import fmean
from typing import ClassVar, TypeAlias

from clusterlab.checks import (
    Block,
    Calculation,
    Data,
    Dice,
    Entry,
    Formula,
    Mistake,
    Table,
    message,
)

#: A cluster is the positions of its points. A merge is its height and the two clusters.
Cluster: TypeAlias = tuple[int, ...]
Merge: TypeAlias = tuple[float, Cluster, Cluster]

_LINKAGES: dict[str, Callable[[list[int]], float]] = {
    "single": min,
    "complete": max,
    "average": fmean,
}


def _merges(x: list[int], linkage: str, chained: bool = False) -> tuple[list[Merge], bool]:
    """Return the merges, and whether one was a tie. If `chained`, only one cluster may grow."""
    clusters: list[Cluster] = [(point,) for point in x]
    merges: list[Merge] = []
    tied = False
    while len(clusters) > 1:
        # On a line, the closest two clusters are next to each other.
        best, *others = sorted(
            (_LINKAGES[linkage]([b - a for a in A for b in B]), A, B)
            for A, B in pairwise(clusters)
            if not (chained and merges) or len(A + B) > 2
        )
        tied |= any(other[0] == best[0] for other in others)
        merges.append(best)
        place = clusters.index(best[1])
        clusters[place : place + 2] = [best[1] + best[2]]
    return merges, tied


def _heights(merges: list[Merge]) -> list[float]:
    return [height for height, _, _ in merges]


def _averaged_averages(merges: list[Merge]) -> list[float]:
    # On a line, the plain mean of two entries measures from midway between the two clusters.
    middles: dict[Cluster, float] = {}
    for _, A, B in merges:
        left, right = middles.get(A, A[0]), middles.get(B, B[0])
        middles[A + B] = (left + right) / 2
    return [*_heights(merges[:-1]), right - left]


class Merges(Calculation):
    name = "merges_by_hand"
    title = message("Merges by hand")
    section = "agglomeration"
    published: ClassVar[Data] = {"x": [1, 3, 6, 13, 21]}
    mistakes = (
        Mistake(
            "single-for-complete",
            "Your complete linkage takes the closest pair of points. Its distance between two "
            "clusters is that of their farthest pair.",
            like=lambda c: {"complete": _heights(c.merges["single"])},
            section="linkages",
        ),
        Mistake(
            "averaged-averages",
            "In the last merge you take the plain mean of two earlier averages. Average over all "
            "the pairs of points, so that the larger cluster counts for more.",
            like=lambda c: {"average": _averaged_averages(c.merges["average"])},
        ),
        Mistake(
            "rise-in-inertia",
            "That is the rise in W. Ward's distance is the square root of twice the rise.",
            like=lambda c: {"ward": c.ward**2 / 2},
            section="ward",
        ),
        Mistake(
            "merges-are-clusters",
            "The number of merges is not the number of clusters. You start with one cluster per "
            "point, and each merge leaves one fewer.",
            like=lambda c: {"merges": 2},
            section="cutting",
        ),
        Mistake(
            "splits-not-merges",
            "That is the number of splits from the top. Count the merges from the bottom, where "
            "every point is alone.",
            like=lambda c: {"merges": 1},
            section="cutting",
        ),
        Mistake(
            "another-linkage",
            "Those are the two clusters of complete and average linkage. Single linkage merges in "
            "another order.",
            like=lambda c: {"labels": c.two_clusters("average")},
        ),
        Mistake(
            "ward-without-2",
            "The 2 under the root of Ward's formula is missing.",
            like=lambda c: {"ward": c.ward / 2**0.5},
            section="ward",
        ),
        Mistake(
            "always-the-large-cluster",
            "You add every point to the cluster that you made last. Before each merge, look at all "
            "the pairs of clusters: two lone points may be the closest.",
            like=lambda c: {"complete": _heights(_merges(c.x, "complete", chained=True)[0])},
        ),
    )
    hints = (
        "Write down the ten distances between the points once. Every linkage reads from them.",
        "After each merge, list the clusters that are left and measure every pair of them afresh. "
        "Whatever the linkage, it is the closest two clusters that merge.",
        "Ward's distance needs only the sizes and the centroids of the two clusters.",
    )

    @staticmethod
    def propose(dice: Dice) -> Data | None:
        # The widest gap is at one end, where only single linkage cuts.
        *narrow, wide, widest = sorted(dice.sample(range(1, 14), 4))
        if widest >= wide + sum(narrow):
            return None
        gaps = [*dice.sample(narrow), wide, widest][:: dice.pick([1, -1])]
        return {"x": list(accumulate([dice.whole(0, 5), *gaps]))}

    def __init__(self, x: list[int]) -> None:
        self.x = x
        runs = {linkage: _merges(x, linkage) for linkage in _LINKAGES}
        self.merges = {linkage: merges for linkage, (merges, _) in runs.items()}
        self.tied = any(tied for _, tied in runs.values())
        self.centroids = fmean(x[:3]), fmean(x[3:])
        self.ward = (2 * 3 * 2 / 5) ** 0.5 * (self.centroids[1] - self.centroids[0])

    def two_clusters(self, linkage: str) -> list[int]:
        """Return the labels before the last merge."""
        return [int(point in self.merges[linkage][-1][2]) for point in self.x]

    def is_fit(self) -> bool:
        single, complete, average = map(self.two_clusters, _LINKAGES)
        return not self.tied and single != complete == average

    def entries(self) -> list[Entry]:
        order = [[message("merge {i}", i=i) for i in range(1, 5)]]
        return [
            Entry(
                "single",
                message("The heights with single linkage."),
                _heights(self.merges["single"]),
                order,
            ),
            Entry(
                "complete",
                message("The heights with complete linkage."),
                _heights(self.merges["complete"]),
                order,
            ),
            Entry(
                "average",
                message("The heights with average linkage."),
                _heights(self.merges["average"]),
                order,
            ),
            Entry("ward", message("Ward's distance between A and B."), self.ward),
            Entry(
                "merges",
                message("The number of merges until two clusters are left."),
                3,
                kind="whole number",
            ),
            Entry(
                "labels",
                message(
                    "The two clusters of single linkage: 0 for the cluster of P, 1 for the other."
                ),
                self.two_clusters("single"),
                ["PQRST"],
                "labels",
            ),
        ]

    def statement(self) -> list[Block]:
        return [
            message("Five points lie on a line."),
            Table([message("point"), *"PQRST"], [["$x$", *self.x]]),
            message(
                "Use single linkage to merge them until one cluster is left. Give the height of "
                "each merge, in order. Then start again with complete linkage, and again with "
                "average linkage."
            ),
            message(
                "Next, let cluster $A$ hold P, Q and R, and let cluster $B$ hold S and T. Find "
                r"Ward's distance between them, from their sizes $n$ and their centroids $\mu$:"
            ),
            Formula(r"\sqrt{\frac{2 n_A n_B}{n_A + n_B}} \cdot |\mu_A - \mu_B|"),
            message(
                "Last, start again with single linkage, and stop when two clusters are left. "
                "How many merges have you made, and which points are together?"
            ),
        ]

    def _named(self, cluster: Cluster) -> str:
        return "".join("PQRST"[self.x.index(point)] for point in cluster)

    def working(self) -> list[Block]:
        steps = [
            [
                message(
                    "{A} and {B} at {height}", A=self._named(A), B=self._named(B), height=height
                )
                for height, A, B in step
            ]
            for step in zip(*self.merges.values(), strict=True)
        ]
        _, left, right = self.merges["single"][-1]
        return [
            message(
                "Each step merges the two closest clusters. Take the distances between the "
                "points of one cluster and the points of the other. Single linkage uses the "
                "smallest, complete linkage the largest, and average linkage the mean of all."
            ),
            Table(
                [message("merge"), message("single"), message("complete"), message("average")],
                [[i, *step] for i, step in enumerate(steps, 1)],
            ),
            message(
                "The centroids of $A$ and $B$ are {first} and {second}, and their sizes are 3 "
                "and 2. Ward's distance is $\\sqrt{{12 / 5}}$ times the distance "
                "between the centroids, which gives {ward}.",
                first=self.centroids[0],
                second=self.centroids[1],
                ward=self.ward,
            ),
            message(
                "Each merge leaves one cluster fewer, so five points become two clusters in 3 "
                "merges. With single linkage, these are {left} and {right}.",
                left=self._named(left),
                right=self._named(right),
            ),
        ]


TASKS = [Merges.task()]
