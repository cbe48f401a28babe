"""What must exist before a file is written: a lane's spec-check report, and a screen's approved design."""

import json
import os
import re

from code_kit.files import read_existing
from code_kit.index.git.checkout import current_branch
from code_kit.rules.team.config import DesignGate
from code_kit.rules.team.ownership import STATE_PATH, Team


def spec_check_path(branch: str) -> str:
    """From the root of the checkout that the branch is in."""
    return f"{STATE_PATH}/spec-check/{re.sub(r'[^A-Za-z0-9_.-]+', '_', branch)}.md"


def has_requirement_table(report: bytes) -> bool:
    return b"|requirement|" in b"".join(report.lower().split())


def spec_check_problem(team: Team) -> str | None:
    if not team.specs_path or not team.project.git_dir:
        return None
    path = spec_check_path(current_branch(team.project))
    report = read_existing(team.project.absolute(path))
    if report and has_requirement_table(report):
        return None
    flaw = "is missing" if report is None else "has no table of requirements"
    return (
        f"A lane writes no code before its spec-check, and {path} {flaw}.\n"
        f"Compare the task with the specs in {team.specs_path}. Save the result to that file, as a Markdown table "
        "with a `Requirement` column and a row for each requirement."
    )


def design_problem(gate: DesignGate, path: str, register: bytes | None) -> str | None:
    """`register` is the content of the design register."""
    name = gate.register
    if register is None:
        flaw = f"the design register {name} is missing"
    else:
        files, mistake = _read_register(register.decode("utf-8-sig", errors="replace"))
        if path in files:
            return None
        flaw = f"the design register is malformed: {name}:{mistake}" if mistake else f"{name} does not list it"
    entry = json.dumps({"file": path}, ensure_ascii=False)
    way_out = f'When a person has approved its design, the lead adds {entry} to "screens" in {name}.'
    return "\n".join(filter(None, [f"{path} is a screen, and {flaw}.", gate.how_to, way_out]))


def _read_register(text: str) -> tuple[list[str], str | None]:
    """The files that it lists, and its first mistake after the line of that."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        return [], f"{error.lineno} is not valid JSON ({error.msg})"
    screens = document.get("screens") if isinstance(document, dict) else None
    if not isinstance(screens, list):
        return [], f'{_line_of_screens(text)} needs a list called "screens"'
    files = [screen.get("file") if isinstance(screen, dict) else None for screen in screens]
    wrong = next((index for index, file in enumerate(files) if not isinstance(file, str)), None)
    listed = [os.path.normpath(file).replace(os.sep, "/") for file in files if isinstance(file, str)]
    return listed, None if wrong is None else f'{_line_of_screens(text, wrong)} has an entry without a "file"'


def _line_of_screens(text: str, item: int | None = None) -> int:
    """The line of the key, or of an item of its list."""
    position = max(text.find('"screens"'), 0)
    for index in range(0 if item is None else item + 1):
        rest = text[json.JSONDecoder().raw_decode(text, position)[1] :]
        position = len(text) - len(rest.partition("," if index else "[")[2].lstrip())
    return text.count("\n", 0, position) + 1
