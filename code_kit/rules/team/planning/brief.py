"""The brief, which lies beside the specs: how far their design has come, and the questions that are still open."""

import re
from typing import NamedTuple

from code_kit.index.snapshots.listing import Listing
from code_kit.paths import join, parent
from code_kit.rules.team.planning.markdown import REQUIREMENT_ID, STORY_ID, read_sections

_STATUS = re.compile(r"(?i)\*\*Status:\*\*\s*(framed|explored|scoped|specified|ready)\s*$")
_UNTICKED = re.compile(r"\s*(?:[-*+]|[0-9]+[.)]) +\[ \] +(.*)")


class Question(NamedTuple):
    line: int
    text: str

    @property
    def names(self) -> set[str]:
        """The stories and requirements that wait for the answer."""
        return {*STORY_ID.findall(self.text), *REQUIREMENT_ID.findall(self.text)}


class Brief(NamedTuple):
    file: str
    status: str
    """Empty if there is no brief, or it has no known status."""
    open_questions: list[Question]

    @property
    def is_ready(self) -> bool:
        return self.status == "ready"


def read_brief(snapshot: Listing, specs_path: str | None) -> Brief:
    file = join(parent(join("", specs_path or "docs/specs")), "brief.md")
    sections, _ = read_sections(file, snapshot.content(file) or b"")
    statuses = (found[1].lower() for one in sections for _, line in one.body if (found := _STATUS.match(line)))
    questions = [
        question
        for section in sections
        if "open questions" in section.heading.lower()
        for question in _unticked_items(section.body)
    ]
    return Brief(file, next(statuses, ""), questions)


def _unticked_items(lines: list[tuple[int, str]]) -> list[Question]:
    """An item goes on in the indented lines below it."""
    items: list[Question] = []
    is_in_item = False
    for number, line in lines:
        if found := _UNTICKED.match(line):
            items.append(Question(number, found[1].strip()))
            is_in_item = True
        elif is_in_item and re.match(r"\s+(?![-*+] +\[)\S", line):
            items[-1] = items[-1]._replace(text=f"{items[-1].text} {line.strip()}")
        else:
            is_in_item = False
    return items
