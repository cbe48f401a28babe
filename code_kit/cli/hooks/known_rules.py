"""What a session knows of the configs, baselines and tags of one repository. Every call of the hook loads this."""

import os
from typing import Any

from code_kit.cli.hooks.events import Event
from code_kit.cli.hooks.session_folder import SessionFolder
from code_kit.index.project import CONFIG_PATH, Project, locate, short_name
lazy from code_kit.cli.hooks.rule_file import RuleFile

STATE, OPEN_CALL = "rule-files", "open-call-"


class KnownRules:
    def __init__(self, project: Project, event: Event) -> None:
        self.folder = SessionFolder(project, event.session)
        self.saved: dict[str, Any] = self.folder.read(STATE) or {"files": {}, "reflogs": {}}
        self.files: dict[str, RuleFile] = dict(self.saved["files"])
        """By absolute path."""
        self.projects: list[Project] = []
        """Those with a config that the event concerns."""

    def is_as_last_seen(self) -> bool:
        is_known = all(f"{project.root}/{CONFIG_PATH}" in self.files for project in self.projects)
        return is_known and all(
            file["stamp"] == stamp(path) and not file["loosening"] for path, file in self.files.items()
        )

    def record(self) -> dict[str, Any]:
        """How things stand, to be compared later. The size of a reflog marks where HEAD's later moves begin."""
        logs = (f"{project.git_dir}/logs/HEAD" for project in self.projects)
        return {"files": self.files, "reflogs": {log: os.path.getsize(log) for log in logs if os.path.exists(log)}}

    def content(self, version: str) -> bytes | None:
        """Raises OSError if the copy is lost."""
        if not version:
            return None
        with open(f"{self.folder.path}/{version}", "rb") as file:
            return file.read()


def call_name(event: Event) -> str:
    """The same before and after a tool, even if the person has changed the content of an edit in between."""
    what = event.script or [edit.path for edit in event.edits]
    return calls_of(event) + short_name(ascii(what))


def calls_of(event: Event) -> str:
    return f"{OPEN_CALL}{short_name(ascii(event.agent_id))}-"


def names_rule_files(event: Event) -> bool:
    return any(word in event.script for word in (".claude", "code-kit.", "code-kit init", "code-kit baseline"))


def stamp(path: str) -> list[int]:
    try:
        status = os.stat(path)
    except OSError:
        return []
    return [status.st_mtime_ns, status.st_size, status.st_ino, status.st_ctime_ns]


def project_at(root: str) -> Project:
    """The project with this root, also if its config is gone."""
    around = locate(root)
    if not around.git_dir:
        return Project(root, root, "", None, None)
    prefix = around.from_top(around.relative(root)).strip("/")
    return around._replace(root=root, prefix=prefix and prefix + "/")
