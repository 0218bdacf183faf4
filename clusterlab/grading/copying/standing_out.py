"""Measure how far two works stand out from the class by being alike.

High similarity alone proves little, since many students arrive at the usual answer. A copy differs
in that it is much nearer to its source than either of them is to anyone else.
"""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from clusterlab._core.types import Floats

#: A similarity is compared with the mean of so many next ones.
_NEXT = 3
#: So many rare traits are added to a cosine's denominator: a short answer counts for little.
_CAUTION = 9


def similarities(works: Sequence[Iterable[Hashable]]) -> Floats:
    """Return the cosines between sets of traits, in which a rare trait weighs more."""
    from scipy.sparse import csr_array

    columns: dict[Hashable, int] = {}
    rows = [[columns.setdefault(trait, len(columns)) for trait in work] for work in works]
    starts, places = np.cumsum([0, *map(len, rows)]), np.concatenate(rows).astype(np.intp)
    # The 0.2 leaves a little weight to a trait that everyone has. The rarest have a weight of 1.
    rarity = np.log(0.2 + len(works) / np.maximum(np.bincount(places), 2))
    weights = rarity / np.log(0.2 + len(works) / 2)
    table = csr_array((np.sqrt(weights)[places], places, starts), (len(works), len(columns)))
    shared = (table @ table.T).toarray()
    lengths = np.sqrt(shared.diagonal())
    np.fill_diagonal(shared, 0)
    # Rounded, so that equal works tie in whatever order their traits were added.
    return np.round(shared / (np.outer(lengths, lengths) + _CAUTION), 9)


def margins(similarity: Floats, usual: float) -> Floats:
    """Return, for each pair, how far the similarity falls after it, in the mean of both works.

    Each work ranks the others, and takes the largest fall at or after its partner's rank. So a
    group of copies stands out as a pair does. A fall ends at `usual`, which any two may reach.
    """
    order = np.argsort(-similarity, axis=1)
    ranked = np.take_along_axis(similarity, order, axis=1)
    later = np.maximum(np.pad(ranked, ((0, 0), (0, _NEXT))), usual)
    falls = ranked - sum(later[:, n : n + len(ranked)] for n in range(1, _NEXT + 1)) / _NEXT
    largest = np.empty_like(falls)
    np.put_along_axis(largest, order, np.maximum.accumulate(falls[:, ::-1], axis=1)[:, ::-1], 1)
    return np.maximum(largest + largest.T, 0) / 2
