"""Decides whether a change to a config, a baseline or a project's tags takes effect for an agent.

A change between the two hooks of a tool call is the agent's, and any other is the person's. The agent's takes effect if
the person was asked, if git brought it, or if it loosens nothing.
"""

import os
import re
import time
from functools import cache
from typing import Any, NamedTuple

from code_kit.analyzer.shell.commands import Command
from code_kit.cli.hooks.events import AFTER, Event
from code_kit.cli.hooks.git_moves import GitMoves, content_at
from code_kit.cli.hooks.known_rules import (
    OPEN_CALL,
    STATE,
    KnownRules,
    call_name,
    names_rule_files,
    project_at,
    stamp,
)
from code_kit.cli.hooks.rule_file import RuleFile, is_manifest
from code_kit.errors import UserError
from code_kit.files import read_user_file
from code_kit.index import git
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH, Project, locate, short_name
lazy from code_kit.rules.checks import safeguards

_PROMPT_SECONDS = 10
"""A command that needs no approval has made its change by then, and a person who refused it has not."""
_READERS = {"cat", "cd", "diff", "echo", "grep", "head", "jq", "ls", "pwd", "rg", "sleep", "tail", "true", "wc"}
_GIT_READERS = {"diff", "log", "show", "status"}
_REDIRECTION = re.compile(r">(?!&\d|\s*/dev/null)|--output")
_SPACES = b" \t\r\n"


class _Call(NamedTuple):
    """A tool call that may have changed a file."""

    before: dict[str, Any]
    """What `KnownRules.record` gave before it, with what was noted of the call."""
    since: float
    agent: str


class Review:
    def __init__(self, known: KnownRules, event: Event, noted: dict[str, Any] | None) -> None:
        """`noted` is what was written down before the tool, if the event is the one after it."""
        self._known, self._event = known, event
        self._project_at = cache(project_at)
        since = self._written_at(call_name(event) if noted else STATE) or time.time() - _PROMPT_SECONDS
        self._ended = _Call(noted or known.saved, since, event.agent_id) if event.kind == AFTER else None

    def run(self) -> None:
        files = self._known.files
        roots = [*(file["root"] for file in files.values()), *(project.root for project in self._known.projects)]
        for root in dict.fromkeys(roots + self._roots_of_new_configs()):
            known = [file["name"] for file in files.values() if file["root"] == root]
            old_config = files.get(f"{root}/{CONFIG_PATH}")
            for name in dict.fromkeys((CONFIG_PATH, BASELINE_PATH, *known)):
                if os.path.isdir(root):
                    files[f"{root}/{name}"] = self._reviewed(self._project_at(root), name)
                else:
                    files.pop(f"{root}/{name}", None)
            config = files.get(f"{root}/{CONFIG_PATH}")
            if config and config["version"] != (old_config and old_config["version"]):
                self._add_tagging_files(self._project_at(root), self._known.content(config["version"]))
        if files != self._known.saved["files"]:
            self._known.folder.write(STATE, self._known.record())

    def _add_tagging_files(self, project: Project, config: bytes | None) -> None:
        if config and b"tag:" in config:
            for name in safeguards.tagging_files(project, config):
                if (path := f"{project.root}/{name}") not in self._known.files:
                    self._known.files[path] = self._agreed(project, name, _read(path))

    def _reviewed(self, project: Project, name: str) -> RuleFile:
        path = f"{project.root}/{name}"
        file, call = self._known.files.get(path), self._ended if self._may_have_written(path) else None
        if file and call and file["is_presumed"]:  # Another hook saw the change while this call was running.
            file = call.before["files"].get(path, file)
        now, content = stamp(path), _read(path)
        is_committed = bool(file and file["loosening"]) and _is_at_head(project, name, content)
        if file and (file["stamp"], file["is_committed"]) == (now, is_committed):
            return self._known.files[path]
        if file and is_manifest(file) and not self._loosening(project, file, content):
            return self._agreed(project, name, content)  # This spares asking git about each of them after a pull.
        call = call or self._unfinished_call(path)
        if not file and not (call and now and os.stat(path).st_ctime >= call.since):
            call = None
        if call and not call.before.get("isAsked"):
            return self._judged(project, name, file, content, call)
        if file and file["loosening"] and not call and not self._is_consent(file, content, now, is_committed):
            return file | {"stamp": now, "is_committed": is_committed}
        return self._agreed(project, name, content) | {"is_presumed": not call}

    def _judged(
        self, project: Project, name: str, file: RuleFile | None, content: bytes | None, call: _Call
    ) -> RuleFile:
        moves = GitMoves(project, name, call.before["reflogs"], call.since)
        file = file or self._agreed(project, name, moves.at_first())
        own = [*file["refused"], *map(_version_of, moves.committed())]
        brought = moves.brought(with_merges=not file["loosening"] and not moves.committed())
        brought = [one for one in brought if _version_of(one) not in own]
        if brought and _version_of(content) != file["version"]:
            file = self._agreed(project, name, brought[-1]) | {"refused": file["refused"]}
        version, is_at_head = self._keep(content), _is_at_head(project, name, content)
        file = file | {"stamp": stamp(f"{project.root}/{name}"), "agent": call.agent, "is_presumed": False}
        if version not in (file["version"], file["set_aside"]) and (found := self._loosening(project, file, content)):
            refused = [*(one for one in file["refused"] if one != version), version]
            return file | {"loosening": found, "refused": refused, "is_committed": is_at_head}
        if version != file["version"]:
            file |= {"version": version, "set_aside": file["version"] if is_at_head and file["version"] else None}
        return file | {"loosening": [], "is_committed": False}

    def _loosening(self, project: Project, file: RuleFile, content: bytes | None) -> list[str]:
        old = self._known.content(file["version"])
        if is_manifest(file):
            return safeguards.retagging(project, file["name"], old, content)
        if file["name"] == BASELINE_PATH:
            config = self._known.files[f"{project.root}/{CONFIG_PATH}"]
            if old is None and config["is_new"]:
                return []
            return safeguards.baseline_growth(project, self._known.content(config["version"]), old, content)
        if old is None:
            outer = locate(os.path.dirname(project.root))
            is_below = outer.git_dir == project.git_dir and os.path.lexists(outer.absolute(CONFIG_PATH))
            return [f"It replaces the rules of {outer.absolute(CONFIG_PATH)} in its folder."] if is_below else []
        return safeguards.config_loosening(project, old, content)

    def _agreed(self, project: Project, name: str, content: bytes | None) -> RuleFile:
        version, now = self._keep(content), stamp(f"{project.root}/{name}")
        return RuleFile(
            root=project.root,
            name=name,
            stamp=now,
            version=version,
            set_aside=None,
            is_new=content is None,
            refused=[],
            loosening=[],
            agent="",
            is_committed=False,
            is_presumed=False,
        )

    def _is_consent(self, file: RuleFile, content: bytes | None, now: list[int], is_committed: bool) -> bool:
        """Saving a loosened file again is, and so is committing it. A formatter's run or a new attribute is not."""
        refused = self._known.content(file["refused"][-1])
        if content == refused:
            return now[:-1] != file["stamp"][:-1] or (is_committed and not file["is_committed"])
        return (content or b"").translate(None, _SPACES) != (refused or b"").translate(None, _SPACES)

    def _may_have_written(self, path: str) -> bool:
        event = self._event
        if event.kind != AFTER:
            return False
        if event.script:
            return bool(_REDIRECTION.search(event.script)) or not all(map(_only_reads, event.commands))
        return any(os.path.realpath(path) in (edit.path, edit.moved_from) for edit in event.edits)

    def _unfinished_call(self, path: str) -> _Call | None:
        """A command that names the files, and whose end the host has not reported, or not yet."""
        changed_at = next(os.lstat(one).st_ctime for one in _upwards(path) if os.path.lexists(one))
        ended = call_name(self._event) if self._ended else None
        for name in self._known.folder.names():
            noted = self._known.folder.read(name) if name.startswith(OPEN_CALL) and name != ended else None
            since = self._written_at(name) or 0
            if noted and noted["namesRuleFiles"] and since <= changed_at < since + _PROMPT_SECONDS:
                return _Call(noted, since, noted["agent"])
        return None

    def _roots_of_new_configs(self) -> list[str]:
        """A config below another is otherwise first seen at a later write, and would pass for the person's."""
        if not self._ended or not names_rule_files(self._event):
            return []
        roots: list[str] = []
        for top in {project.top for project in self._known.projects if project.git_dir}:
            listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", f":(glob)**/{CONFIG_PATH}")
            found = git.finish(git.start(top, *listing, env={"GIT_LITERAL_PATHSPECS": "0"}))
            paths = (f"{top}/{os.fsdecode(path)}" for path in found.split(b"\0")[:-1])
            roots += (path.removesuffix("/" + CONFIG_PATH) for path in paths if os.path.exists(path))
        return roots

    def _keep(self, content: bytes | None) -> str:
        version = _version_of(content)
        if content is not None:
            self._known.folder.write_bytes(version, content)
        return version

    def _written_at(self, name: str) -> float | None:
        """By the file system's clock, like the times that it is compared with."""
        return found[0] / 1e9 if (found := stamp(f"{self._known.folder.path}/{name}")) else None


def _only_reads(command: Command) -> bool:
    return command.program in _READERS or (command.program == "git" and "".join(command.words[1:2]) in _GIT_READERS)


def _version_of(content: bytes | None) -> str:
    """git may give a file other line ends on disk than in a commit."""
    return "" if content is None else "version-" + short_name(ascii(content.replace(b"\r\n", b"\n")))


def _is_at_head(project: Project, name: str, content: bytes | None) -> bool:
    return bool(project.git_dir) and _version_of(content_at(project, "HEAD", name)) == _version_of(content)


def _read(path: str) -> bytes | None:
    try:
        return read_user_file(path) if os.path.isfile(path) else None
    except UserError:
        return None


def _upwards(path: str) -> list[str]:
    """Where a file is gone, its folder tells when."""
    return [path, os.path.dirname(path), os.path.dirname(os.path.dirname(path))]
