"""From the marked work to each person's mark for one assignment. Every report starts from here."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from clusterlab._core.messages import Message, counted, message
from clusterlab.course.assignments import Assignment
from clusterlab.course.settings import Settings
from clusterlab.grading.lms import canvas, moodle
from clusterlab.grading.lms.sheets import points, read_number
from clusterlab.grading.report.results import Result
from clusterlab.grading.students import free_key
from clusterlab.grading.term.adjustments import (
    DAYS_LATE,
    EXCUSED,
    EXTENSION,
    PARTNER,
    POINTS,
    Adjustment,
    Adjustments,
)
from clusterlab.grading.term.people import Person
from clusterlab.grading.term.roster import Roster
from clusterlab.grading.term.times import days_begun, on_the_clock, read_time, shown
from clusterlab.grading.term.versions import Version, Versions
from clusterlab.runner.errors import GradingError

MISSING = "missing"


@dataclass(frozen=True)
class Change:
    """A line that the student reads, with the points that it adds and the teacher's reason."""

    text: Message
    points: float = 0
    reason: str = ""


@dataclass(frozen=True)
class Standing:
    """The mark of a person or, where `person` is None, of a piece of work as such."""

    name: str
    key: str
    #: `Result.status`, or else `MISSING` or `EXCUSED`.
    status: str
    person: Person | None = None
    #: The work that counts, which may be a group's or a partner's.
    result: Result | None = None
    group: str = ""
    #: The points for the work, and those after the `changes`. None is "no mark", and never 0.
    earned: float | None = None
    total: float | None = None
    days_late: int | None = None
    changes: list[Change] = field(default_factory=list)
    #: What the teacher has to settle, apart from marking, before there is a total.
    question: Message | None = None
    #: Why missing work cannot count as 0 in the final mark yet.
    pending: Message | None = None


class Ledger:
    """One assignment's marks, with lateness and adjustments."""

    def __init__(
        self,
        settings: Settings,
        about: Assignment,
        results: list[Result],
        roster: Roster,
        adjustments: Adjustments,
        versions: Versions,
        auto_only: bool = False,
    ) -> None:
        self.about, self.attendance = about, roster.assignments[about.name]
        self._settings, self._adjustments, self._versions = settings, adjustments, versions
        self._auto_only = auto_only
        worth = about.tasks if auto_only else about.tasks | about.written
        self._cells, self.maximum = list(worth), sum(worth.values())
        attendance = self.attendance
        self._own = {p: student for student, owners in attendance.owners.items() for p in owners}
        sheets = {lms.lms: lms.sheet for lms in attendance.systems if lms.sheet}
        numbers = {p: n for (lms, n), p in attendance.rows.items() if lms == moodle.NAME}
        times = moodle.times(sheets[moodle.NAME]) if numbers else {}
        self._in_moodle = {person: times[number] for person, number in numbers.items()}
        self._marks_in_lms = {
            person: sheets[lms].rows[number][sheets[lms].column]
            for (lms, number), person in attendance.rows.items()
        }
        self._has_strays = not all(attendance.owners.values())

        #: The mark of each submission. It holds nothing that is private to one of its authors.
        self.works = {result.record.student: self._of_work(result) for result in results}
        self._taken = {work.key.casefold() for work in self.works.values()}
        self.people = {
            person: self._of_person(person)
            for person in roster.people
            if person in self._own or not adjustments.has_withdrawn(person)
        }

    @property
    def rows(self) -> list[Standing]:
        """Everyone in the class, and any work of which it is not known whose it is."""
        strays = [work for s, work in self.works.items() if not self.attendance.owners[s]]
        return sorted([*self.people.values(), *strays], key=lambda row: row.name.casefold())

    def _of_work(self, result: Result) -> Standing:
        record = result.record
        earned = result.task_score if self._auto_only else result.total
        group = record.student.name if self.attendance.is_group(record.student) else ""
        work = Standing(
            record.student.name, record.key, result.status, None, result, group, earned, earned
        )
        percent = self._settings.late.percent_per_day
        if not percent:
            return work
        owners = self.attendance.owners[record.student]
        team = self._adjustments.with_partners(owners, self.about.name)
        due = self._due(team)
        *earlier, latest = self._versions.of.get(record.key) or [Version("", moodle.NAME)]
        authors = [person for person in team if person in owners or person not in self._own]
        if given := [row.number for p in authors for row in self._rows(p, DAYS_LATE)]:
            days: int | None = int(min(given))
        elif due and latest.time:
            days = days_begun(due, self._read(latest.time, work.name))
        else:
            days = self._days(latest, due)
        if days is None:
            return replace(work, total=None, question=_how_late(latest))
        if not days:
            return replace(work, days_late=0)

        changes = []
        if due and not given:
            time = shown(self._read(latest.time, work.name))
            text = message("Handed in at {time}. It was due at {due}.", time=time, due=shown(due))
            changes.append(Change(text))
        text = counted(
            "The work was {count} day late. Each day begun costs {percent}% of the maximum.",
            "The work was {count} days late. Each day begun costs {percent}% of the maximum.",
            days,
            percent=points(percent),
        )
        if earned is None:
            return replace(work, days_late=days, changes=[*changes, Change(text)])
        total = self._less_lateness(earned, days)
        changes.append(Change(text, total - earned))
        worth = [self._worth(version, latest, result, due) for version in earlier]
        if (floor := min(earned, max(worth, default=0))) > total:
            text = message("Lateness does not take away what an earlier version had earned.")
            changes.append(Change(text, floor - total))
        return replace(work, total=max(total, floor), days_late=days, changes=changes)

    def _less_lateness(self, earned: float, days: int) -> float:
        return max(0, earned - days * self._settings.late.percent_per_day * self.maximum / 100)

    def _worth(self, old: Version, latest: Version, result: Result, due: datetime | None) -> float:
        """Return what an earlier version earns. An answer that is unchanged has today's mark."""
        if (days := self._days(old, due)) is None:
            return 0
        earned = sum(
            result.points(cell) or 0
            if old.answers.get(cell) == latest.answers.get(cell)
            else old.points.get(cell, 0)
            for cell in self._cells
        )
        return self._less_lateness(earned, days)

    def _days(self, version: Version, due: datetime | None) -> int | None:
        """Return how late a version is, or None if nothing says so."""
        if due is None or (version.lms == canvas.NAME and not version.is_late):
            return 0
        if version.time:
            time = read_time(version.time, self._settings.timezone)
            return days_begun(due, time) if time else None
        return None if self.attendance.systems else 0

    def _due(self, team: Iterable[Person]) -> datetime | None:
        """Return the due date. Work is shared, so one author's extension is that of all."""
        if (due := self._settings.of(self.about.name).due) is None:
            return None
        dates = [on_the_clock(due, self._settings.timezone)]
        for person in team:
            if rows := self._rows(person, EXTENSION):
                dates.append(rows[0].until)
            elif times := self._in_moodle.get(person):
                dates += [self._read(text, person.name) for text in times.extensions]
        return max(dates)

    def _read(self, text: str, name: str) -> datetime:
        if (time := read_time(text, self._settings.timezone)) is None:
            raise GradingError(
                f"{self.about.name}: the time {text!r} of {name!r} cannot be read with certainty, "
                "so no marks were written. Give the worksheet as Moodle made it, in English, "
                "Italian or Portuguese. A spreadsheet program changes its dates."
            )
        return time

    def _rows(self, person: Person, action: str) -> list[Adjustment]:
        return self._adjustments.of(person, self.about.name, action)

    def _of_person(self, person: Person) -> Standing:
        team, own = self._adjustments.team(person, self.about.name), self._own.get(person)
        students = dict.fromkeys(self._own[member] for member in team if member in self._own)
        works = [self.works[student] for student in students]
        # The best counts, which is not known while one is open. Of equals, it is one's own.
        work = max(works, key=lambda w: (w.total is None, w.total or 0), default=None)
        if own and not self.attendance.is_group(own):
            name, key = own.name, self.works[own].key
        else:
            name, key = person.name, free_key(person.key, self._taken)
        standing = replace(work or Standing("", "", MISSING), name=name, key=key, person=person)
        if excusals := self._rows(person, EXCUSED):
            text = message("You are excused. This assignment does not count in your final mark.")
            changes = [Change(text, reason=excusals[0].reason)]
            return replace(standing, status=EXCUSED, total=None, changes=changes, question=None)

        changes = [*self._explanations(person, team, len(works)), *standing.changes]
        total = standing.total
        if added := self._rows(person, POINTS):
            text = message("Your teacher has changed your points.")
            changes += [Change(text, row.number, row.reason) for row in added]
            if total is not None or work is None:
                total = max(0, (total or 0) + sum(row.number for row in added))
        elif work is None:
            question = self._contradiction(person)
            standing = replace(standing, question=question, pending=question or self._wait(team))
        return replace(standing, total=total, changes=changes)

    def _explanations(self, person: Person, team: list[Person], works: int) -> list[Change]:
        changes = []
        if partners := [partner.name for partner in team[1:]]:
            rows = [row for p in team for row in self._rows(p, PARTNER)]
            reason = next(row.reason for row in rows if person in (row.person, row.partner))
            text = message("You share this work with: {names}.", names=partners)
            changes.append(Change(text, reason=reason))
            if works > 1:
                changes.append(Change(message("More than one of you handed in. The best counts.")))
        for row in self._rows(person, EXTENSION):
            text = message("You had an extension until {due}.", due=shown(row.until))
            changes.append(Change(text, reason=row.reason))
        for row in self._rows(person, DAYS_LATE):
            text = message("Your teacher has set the days late to {days}.", days=int(row.number))
            changes.append(Change(text, reason=row.reason))
        return changes

    def _contradiction(self, person: Person) -> Message | None:
        """Say so if the LMS knows of work that is not here."""
        mark, times = self._marks_in_lms.get(person, ""), self._in_moodle.get(person)
        if self._has_strays or not ((mark and read_number(mark) != 0) or (times and times.work)):
            return None
        return message(
            "Your sheet shows work or a mark, but the download has no work. Grade a newer "
            "download, or add a row to adjustments.csv: `points` (also 0), `partner` or `excused`."
        )

    def _wait(self, team: list[Person]) -> Message | None:
        if self._has_strays:
            return message("Some work belongs to no known student, and could be this student's.")
        collected = read_time(self._versions.collected, self._settings.timezone)
        if collected and (due := self._due(team)) and collected <= due:
            return message(
                "The last download was graded before the due date, {due}. Grade a later one.",
                due=shown(due),
            )
        return None


def _how_late(version: Version) -> Message:
    if version.lms == moodle.NAME:
        return message(
            "The time of this version is not known. Give Moodle's current worksheet with --sheet, "
            "or `days_late` in adjustments.csv."
        )
    if version.lms == canvas.NAME:
        return message(
            "Canvas marks this work as late, but its files do not say how late. Give `days_late` "
            "in adjustments.csv."
        )
    return message(
        "This work did not come through the LMS, so its time is not known. Give `days_late` in "
        "adjustments.csv: 0 if it was on time."
    )
