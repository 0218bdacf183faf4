"""What is compared of one submission, or of the teacher's solution."""

import re
from dataclasses import dataclass, field

from clusterlab._core.catalogues import ENGLISH
from clusterlab.checks import HandTask, Verdict
from clusterlab.grading.copying.tokens import Run, Tokens, code_tokens, covered, runs, words
from clusterlab.grading.copying.traits import Traits, of_code
from clusterlab.grading.records import Record
from clusterlab.grading.review.rubric import read_rubric
from clusterlab.runner.master import Master

PROSE, CODE = "prose", "code"

#: Only so much of an answer is compared.
_MOST_CHARACTERS = 20_000
_PICTURE = re.compile(r"data:image/[\w+/=;,]+")
#: A phrase has so many words. Short answers often share theirs by chance, so they have none.
_WORDS_OF_A_PHRASE, _FEWEST_WORDS = 3, 25
#: Less code than this, about two short functions, is often the same by chance.
_FEWEST_TRAITS_OF_CODE = 100
#: A wrong output with fewer different numbers, such as all zeros, is too easy to arrive at.
_FEWEST_NUMBERS = 3
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d*)?")
#: So many words in a row that the assignment also has are a quotation.
_WORDS_OF_A_QUOTATION = 6


@dataclass(frozen=True, eq=False)
class Work:
    """Answers by cell, and what is compared of them. The solution has no key and no name."""

    key: str
    name: str
    answers: dict[str, str]
    #: By `PROSE` or `CODE`, and then by cell.
    traits: dict[str, dict[str, Traits]]
    #: The short runs of words in all the prose.
    phrases: set[Run]
    #: A hash of all the code without its names, comments and spacing; 0 if there is little code.
    spelling: int
    #: Wrong outputs that no known mistake explains.
    outputs: dict[str, str] = field(default_factory=dict)


class Reader:
    """Reads the work on one assignment, leaving out what the assignment itself says."""

    def __init__(self, master: Master) -> None:
        tasks = master.about.tasks
        self._by_hand = {task for task in tasks if isinstance(master.course.task(task), HandTask)}
        self._master, self._said = master, {ENGLISH: _said_in(master)}
        self._written = {part.name: part for part in master.having("written")}
        coded = {
            part.tasks[0]: part
            for part in master.having("answer")
            if part.tasks and part.tasks[0] not in self._by_hand
        }
        self._stubs = {task: of_code(part.released.source) for task, part in coded.items()}
        model = {name: read_rubric(part.solution).guidance for name, part in self._written.items()}
        self.solution = self._read("", "", model | {t: part.solution for t, part in coded.items()})

    def read(self, record: Record) -> Work:
        """Return a student's work."""
        if (language := record.language or ENGLISH) not in self._said:
            self._said[language] = self._said[ENGLISH] | _said_in(self._master.edition(language))
        work = self._read(record.key, record.student.name, record.answers, language)
        for task, verdict in record.verdicts.items():
            if verdict.status == "failed" and not verdict.mistake:
                output = self._output(verdict, record.answers.get(task, ""))
                if len(set(_NUMBER.findall(output))) >= _FEWEST_NUMBERS:
                    work.outputs[task] = output
        return work

    def _read(self, key: str, name: str, answers: dict[str, str], language: str = ENGLISH) -> Work:
        kept = {c: _compared_part(answers.get(c, "")) for c in (*self._written, *self._stubs)}
        own = {cell: _own_words(kept[cell], self._said[language]) for cell in self._written}
        prose: dict[str, Traits] = {cell: frozenset(text.values()) for cell, text in own.items()}
        long = (text for text in own.values() if len(text) >= _FEWEST_WORDS)
        phrases = {run for text in long for run in runs(text, _WORDS_OF_A_PHRASE)}
        code = {task: of_code(kept[task]) - stub for task, stub in self._stubs.items()}
        tokens = tuple(token for task in code for token in code_tokens(kept[task]).values())
        spelling = hash(tokens) if sum(map(len, code.values())) >= _FEWEST_TRAITS_OF_CODE else 0
        return Work(key, name, kept, {PROSE: prose, CODE: code}, phrases, spelling)

    def _output(self, verdict: Verdict, answer: str) -> str:
        if verdict.task in self._by_hand:
            # An unfinished calculation shares its right entries with the whole class.
            typed = re.sub("#.*", "", answer)
            return "" if "..." in typed else ", ".join(_NUMBER.findall(typed))
        return "".join(row.text for row in verdict.rows if row.id in ("result", "results"))


def _compared_part(answer: str) -> str:
    return _PICTURE.sub("", answer)[:_MOST_CHARACTERS]


def _said_in(master: Master) -> set[Run]:
    texts = (words(part.released.source) for part in master.parts)
    return {run for text in texts for run in runs(text, _WORDS_OF_A_QUOTATION)}


def _own_words(answer: str, said: set[Run]) -> Tokens:
    text = words(answer)
    quoted = covered(text, _WORDS_OF_A_QUOTATION, said)
    return {span: text[span] for number, span in enumerate(text) if number not in quoted}
