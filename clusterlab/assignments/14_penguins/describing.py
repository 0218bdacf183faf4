"""Assignment 14, second half: choosing k, describing the clusters, and opening the envelope."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import clusterlab as cl
from clusterlab._core.scaling import standardise
from clusterlab._core.types import Floats, Ints
from clusterlab.assignments import KMEANS
from clusterlab.assignments._shared import inputs
from clusterlab.assignments._shared.centroids import means
from clusterlab.assignments._shared.indices import INTERNAL_INDICES
from clusterlab.checks import Case, Mistake, Task, numbers, parts

from ._cases import birds, is_complete, with_gaps


def _scoring_cases(rng: np.random.Generator) -> Iterator[Case]:
    """Yield birds on which the two scores disagree, and then some on which the two methods do."""

    def case(n: int, d: int, ks: list[int]) -> Case:
        return {"Z": standardise(birds(rng, n, d)[0])[0].round(3), "ks": ks}

    while len(set(_scoring("kmeans")(**(first := case(12, 2, [2, 3])))[2])) == 1:
        pass
    yield first
    while not _methods_differ(**(second := case(12, 3, [3, 4, 5]))):
        pass
    yield second


def _methods_differ(Z: Floats, ks: list[int]) -> bool:
    one, other = (_scoring(method)(Z, ks)[0] for method in ("kmeans", "gaussian_mixture"))
    return not np.allclose(one, other, rtol=0.01)


def _scoring(method: str) -> Callable[..., Any]:
    """Answer with the silhouettes of the labels from this method."""

    def answer(Z: Floats, ks: list[int]) -> Any:
        silhouettes = [cl.silhouette_score(Z, getattr(cl, method)(Z, k, rng=0).labels) for k in ks]
        bics = [cl.gaussian_mixture(Z, k, rng=0).bic for k in ks]
        return silhouettes, bics, [ks[np.argmax(silhouettes)], ks[np.argmin(bics)]]

    return answer


def _picks(by_silhouette: Any, by_bic: Any) -> Callable[..., bool]:
    """Recognise how an answer picks from its own scores."""
    return lambda output, Z, ks: output[2] == [ks[by_silhouette(output[0])], ks[by_bic(output[1])]]


score_ks = Task(
    name="score_ks",
    section="penguins-k",
    cases=_scoring_cases,
    reference=_scoring("kmeans"),
    compare=parts(silhouettes=numbers, bics=numbers, choices=numbers),
    allows=(*KMEANS, *INTERNAL_INDICES, "clusterlab.mixture"),
    mistakes=[
        Mistake(
            "highest-bic",
            "You choose the highest BIC. It is a cost, so the lowest is best.",
            when=_picks(np.argmax, np.argmax),
            section="bic",
        ),
        Mistake(
            "lowest-silhouette",
            "You choose the lowest silhouette. Unlike BIC, it is best when highest.",
            when=_picks(np.argmin, np.argmin),
            section="silhouette-mean",
        ),
        Mistake(
            "position-not-k",
            "You return the positions of the best scores. Return the k at each position of `ks`.",
            when=lambda output, *_: output[2] == [np.argmax(output[0]), np.argmin(output[1])],
        ),
        Mistake(
            "mixture-silhouette",
            "Your silhouettes are those of the mixture's labels. Score those of k-means.",
            like=_scoring("gaussian_mixture"),
        ),
        Mistake(
            "ks-assumed",
            "You add 2 to the position of the best score, but `ks` need not be 2, 3, 4 and so on. "
            "Look the position up in `ks`.",
            when=lambda output, *_: (
                output[2] == [np.argmax(output[0]) + 2, np.argmin(output[1]) + 2]
            ),
        ),
    ],
    hints=[
        "Each k needs two fits. You want `.labels` from one, and `.bic` from the other.",
        "`np.argmax` and `np.argmin` give a position, which you can look up in `ks`.",
        "If a score is a little off, see that both fits have `rng=0`.",
    ],
)


def _profile_cases(rng: np.random.Generator) -> Iterator[Case]:
    for n, d, k, gaps in [(4, 2, 2, []), (6, 2, 2, [1]), (9, 3, 3, [3, 1]), (40, 4, 4, [4, 4, 1])]:
        yield {"X": with_gaps(rng, n, d, gaps), "labels": inputs.labelling(rng, n - len(gaps), k)}


def _profiles(rows: Any, labels: Any) -> tuple[Ints, Floats]:
    return np.bincount(labels), means(rows, labels, max(labels) + 1)


def _summarised(summary: Callable[..., Any], rows: Callable[..., Floats]) -> Callable[..., Any]:
    """Imitate profiles that are a `summary` of each cluster among ``rows(X)``."""
    return lambda X, labels: (
        np.bincount(labels),
        [summary(rows(X)[np.flatnonzero(labels == j)], axis=0) for j in np.unique(labels)],
    )


cluster_profiles = Task(
    name="cluster_profiles",
    section="penguins-profiles",
    cases=_profile_cases,
    reference=lambda X, labels: _profiles(X[is_complete(X)], labels),
    compare=parts(sizes=numbers, profiles=numbers),
    uses=["find_gaps", "scale_complete"],
    mistakes=[
        Mistake(
            "rows-out-of-step",
            "You match the labels with the rows of the whole table. After the first gap, each "
            "label then lands on the wrong bird. Drop the same rows here as before clustering.",
            when=lambda output, X, labels: any(
                np.allclose(output[1], _summarised(mean, np.asarray)(X, labels)[1], equal_nan=True)
                for mean in (np.mean, np.nanmean)
            ),
            section="penguins-missing",
        ),
        Mistake(
            "profiles-in-z",
            "Your profiles are z-scores, which say little. Give them in the units of `X`.",
            like=lambda X, labels: _profiles(standardise(X[is_complete(X)])[0], labels),
        ),
        Mistake(
            "medians",
            "Those are medians. A profile here holds the means.",
            like=_summarised(np.median, lambda X: X[is_complete(X)]),
        ),
        Mistake(
            "gaps-kept",
            "`labels` is shorter than `X` as soon as a row has a gap. Keep only the complete "
            "rows, and then pick each cluster among them.",
            like=lambda X, labels: (
                np.bincount(labels),
                [X[labels == j].mean(axis=0) for j in np.unique(labels)],
            ),
            section="penguins-missing",
        ),
    ],
    hints=[
        "`labels` is shorter than `X`. Your `find_gaps` says which rows it belongs to.",
        "Among the complete rows, `labels == j` picks cluster j. `np.bincount` gives the sizes.",
    ],
)


def _species_cases(rng: np.random.Generator) -> Iterator[Case]:
    """Yield clusters that partly follow the species, and each have a single commonest one."""
    for n, k in [(7, 2), (10, 2), (14, 4), (50, 5)]:
        while True:
            species = birds(rng, n)[1]
            codes = np.unique(species, return_inverse=True)[1]
            labels = np.where(rng.random(n) < 0.5, (codes + 1) % k, rng.integers(k, size=n))
            ranked = np.sort(cl.contingency_table(labels, species), axis=1)
            if ranked.shape == (k, 3) and np.all(ranked[:, -1] > ranked[:, -2]):
                break
        yield {"species": species, "labels": labels}


def _naming(purity: Callable[[Ints], Any]) -> Callable[[Any, Ints], Any]:
    """Give the right names, and ``purity(table with a row for each cluster)``."""

    def answer(species: Any, labels: Ints) -> Any:
        table = cl.contingency_table(labels, species)
        return np.unique(species)[table.argmax(axis=1)], purity(table)

    return answer


name_clusters = Task(
    name="name_clusters",
    section="penguins-envelope",
    cases=_species_cases,
    reference=_naming(lambda table: table.max(axis=1).sum() / table.sum()),
    compare=parts(names=numbers, purity=numbers),
    allows=("clusterlab.contingency_table", "sklearn.contingency_matrix"),
    mistakes=[
        Mistake(
            "numbers-not-names",
            "You return the columns of the table. Look them up in `np.unique(species)`.",
            when=lambda output, species, labels: np.array_equal(
                output[0], cl.contingency_table(labels, species).argmax(axis=1)
            ),
        ),
        Mistake(
            "first-bird",
            "You name each cluster after its first bird. Take the commonest species in it.",
            when=lambda output, species, labels: np.array_equal(
                output[0], species[np.unique(labels, return_index=True)[1]]
            ),
        ),
        Mistake(
            "mean-of-clusters",
            "You average the clusters' own purities, so a small cluster counts as much as a large "
            "one. Count birds.",
            like=_naming(lambda table: np.mean(table.max(axis=1) / table.sum(axis=1))),
        ),
        Mistake(
            "by-species",
            "Your purity takes the largest count of each species. Take that of each cluster.",
            like=_naming(lambda table: table.max(axis=0).sum() / table.sum()),
        ),
        Mistake(
            "count-not-share",
            "Your purity is a number of birds. Divide it by the number of all the birds.",
            like=_naming(lambda table: table.max(axis=1).sum()),
        ),
    ],
    hints=[
        "`cl.contingency_table(labels, species)` has a row for each cluster, and its columns are "
        "in the order of `np.unique(species)`.",
        "Where a row's largest count stands gives the name. The count itself goes into the purity.",
    ],
)

TASKS = [score_ks, cluster_profiles, name_clusters]
