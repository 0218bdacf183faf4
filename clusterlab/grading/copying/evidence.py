"""Find work that is more alike than independent work usually is. docs/grading.md has the rules."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass

import numpy as np

from clusterlab._core.messages import Message, message
from clusterlab._core.types import Floats
from clusterlab.grading.copying.excerpts import Excerpt, side_by_side
from clusterlab.grading.copying.solution import Solution
from clusterlab.grading.copying.standing_out import margins, similarities
from clusterlab.grading.copying.traits import Traits
from clusterlab.grading.copying.work import CODE, PROSE, Reader, Work
from clusterlab.grading.records import Record
from clusterlab.runner.master import Master

_WEIGHT_OF_PROSE = 2.5
#: The similarity that any two may reach, and the margin that is enough.
_USUAL, _MARGIN = 1.1, 0.64
_USUAL_IN_PHRASES, _MARGIN_IN_PHRASES = 0.15, 0.25
#: There is one solution and there are many pairs, so a likeness to it is less often chance.
_WEIGHT_OF_THE_SOLUTION = 1.3
#: Of a listed pair, two answers are shown if they have this share of the shorter one's traits.
_SHARE_SHOWN = 0.4
#: A wrong output is rare with so many holders: a share of the class, between two bounds.
_RARE_SHARE, _RARE_AT_LEAST, _RARE_AT_MOST = 0.03, 3, 12

_LIKE_A_STUDENT = {
    PROSE: message("Many words are the same."),
    CODE: message("Many operations are the same, apart from names."),
}
_LIKE_THE_SOLUTION = {
    PROSE: message("Many words are those of your model answer."),
    CODE: message("Many operations are those of your solution, apart from names."),
}


@dataclass(frozen=True)
class Passage:
    """Two answers to one question, side by side."""

    cell: str
    reason: Message
    one: Excerpt
    other: Excerpt


@dataclass(frozen=True)
class Pair:
    """Two students' names, or one and, for the teacher's solution, an empty name."""

    one: str
    other: str
    passages: list[Passage]


def similar_work(
    master: Master, records: Iterable[Record], teams: Mapping[str, Set[Hashable]]
) -> list[Pair]:
    """Pair each student with the most alike other work, if it stands out; the strongest first.

    `teams` has the people behind each record, by its key. Work with a person in common is skipped.
    """
    reader = Reader(master)
    works = [reader.solution, *map(reader.read, records)]
    rare = min(max(_RARE_AT_LEAST, int(_RARE_SHARE * len(works))), _RARE_AT_MOST)
    outputs = _holders(work.outputs.items() for work in works)
    outputs = {output: group for output, group in outputs.items() if len(group) <= rare}
    partners = _holders(teams.get(work.key, ()) for work in works)
    evidence = _evidence(works, list(outputs.values()), list(partners.values()))
    like_solution = {int(number) for number in np.flatnonzero(evidence[0] >= 1)}
    best = {(n, 1 + int(row[1:].argmax())) for n, row in enumerate(evidence) if n}
    places = {(number, 0) for number in like_solution} | {
        (min(place), max(place)) for place in best if not like_solution.issuperset(place)
    }
    pairs = []
    for place in sorted(places, key=lambda place: (-evidence[place], place)):
        one, other = (works[number] for number in place)
        if evidence[place] >= 1 and (passages := list(_passages(one, other, outputs.keys()))):
            pairs.append(Pair(one.name, other.name, passages))
    return pairs


def _evidence(works: list[Work], outputs: list[list[int]], partners: list[list[int]]) -> Floats:
    """Return a number for each pair, of which 1 is enough. The first work is the solution."""
    is_open = ~np.eye(len(works), dtype=bool)
    for group in partners:
        is_open[np.ix_(group, group)] = False
    prose, code = (
        is_open * similarities([_labelled(work.traits[part]) for work in works])
        for part in (PROSE, CODE)
    )
    # Usual solutions are all rather alike, so what counts in code is how little difference is left.
    similarity = _WEIGHT_OF_PROSE * prose - np.log(1 - code)
    phrases = is_open * similarities([work.phrases for work in works])
    evidence = np.maximum(
        margins(similarity, _USUAL) / _MARGIN,
        margins(phrases, _USUAL_IN_PHRASES) / _MARGIN_IN_PHRASES,
    )
    for group in _holders([work.spelling] if work.spelling else [] for work in works).values():
        evidence[np.ix_(group, group)] += 1
    evidence[0] *= _WEIGHT_OF_THE_SOLUTION
    evidence[0] += list(map(Solution(works[0]).is_in, works))
    evidence[:, 0] = evidence[0]
    for group in outputs:
        evidence[np.ix_(group, group)] += 0.5
    # A group stands out as a whole. The similarity decides which of its members are paired.
    return is_open * (evidence + similarity / 10_000)


def _holders(things: Iterable[Iterable[Hashable]]) -> dict[Hashable, list[int]]:
    """Return the numbers of the works that have each thing."""
    holders = defaultdict(list)
    for number, own in enumerate(things):
        for thing in own:
            holders[thing].append(number)
    return holders


def _labelled(cells: dict[str, Traits]) -> list[Hashable]:
    return [(cell, trait) for cell, traits in cells.items() for trait in traits]


def _passages(one: Work, other: Work, rare: Set[Hashable]) -> Iterator[Passage]:
    for part, reason in (_LIKE_A_STUDENT if other.key else _LIKE_THE_SOLUTION).items():
        for cell, own in one.traits[part].items():
            theirs = other.traits[part].get(cell, frozenset())
            if len(own & theirs) > _SHARE_SHOWN * min(len(own), len(theirs)):
                sides = side_by_side(one.answers[cell], other.answers[cell], is_code=part == CODE)
                yield Passage(cell, reason, *sides)
    reason = message("Both have the same rare wrong result.")
    for task, output in one.outputs.items():
        if other.outputs.get(task) == output and (task, output) in rare:
            yield Passage(task, reason, [(output, True)], [(output, True)])
