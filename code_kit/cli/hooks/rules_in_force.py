"""The rules that hold for an agent: those on disk, unless its own session has loosened them."""

import os

from code_kit.cli.hooks.events import AFTER, STOP, Event
from code_kit.cli.hooks.known_rules import KnownRules, call_name, calls_of, names_rule_files, project_at
from code_kit.index.project import CONFIG_PATH, Project, locate
from code_kit.rules.config.loading import load_config, parse_config
from code_kit.rules.config.model import Config
lazy from code_kit.cli.hooks.rule_changes import Review
lazy from code_kit.cli.hooks.rule_file import RuleFile


class RulesInForce:
    def __init__(self, event: Event) -> None:
        self._event = event
        self._located: dict[str, Project] = {}
        self._configs: dict[Project, Config | None] = {}
        self._loosened: dict[str, tuple[RuleFile, KnownRules]] = {}
        folders = [event.cwd, event.home, *event.roots, *(os.path.dirname(edit.path) for edit in event.edits)]
        if event.kind == AFTER:
            folders += (command.cwd for command in event.commands)
        found: dict[str, tuple[Project, KnownRules]] = {}
        for project in dict.fromkeys(map(self.locate, folders)):
            if (repository := project.common_dir or project.root) not in found:
                found[repository] = project, KnownRules(project, event)
            if os.path.lexists(project.absolute(CONFIG_PATH)):
                found[repository][1].projects.append(project)
        self.repositories = {project: known for project, known in found.values() if known.projects or known.files}
        """Those that have rules, or had them earlier in the session, each under one of its projects."""

    def bring_up_to_date(self) -> None:
        event = self._event
        for known in self.repositories.values():
            call = known.folder.read(call_name(event)) if event.kind == AFTER else None
            has_changed = not known.is_as_last_seen() or (call and call["files"] != known.files)
            if has_changed or (event.kind == AFTER and names_rule_files(event)):
                Review(known, event, call).run()
            self._loosened |= {path: (file, known) for path, file in known.files.items() if file["loosening"]}
            if call:
                known.folder.remove(call_name(event))
            for name in known.folder.names() if event.kind == STOP else ():
                if name.startswith(calls_of(event)):
                    known.folder.remove(name)

    def note_tool_call(self, *, is_asked: bool) -> None:
        """Before a tool runs, so that what it changes can be told from what changed before."""
        event = self._event
        for known in self.repositories.values():
            if event.script or is_asked:
                facts = {"isAsked": is_asked, "namesRuleFiles": names_rule_files(event), "agent": event.agent_id}
                known.folder.write(call_name(event), known.record() | facts)
            else:
                known.folder.remove(call_name(event))

    def locate(self, folder: str) -> Project:
        """As if the agent had deleted no config, and added none below another."""
        if folder not in self._located:
            self._located[folder] = locate(folder)
        project = self._located[folder]
        for file, _ in self._loosened.values():
            if file["name"] != CONFIG_PATH:
                continue
            if not file["version"] and file["root"] == project.root:
                return self.locate(os.path.dirname(project.root))
            has_own = len(project.root) > len(file["root"]) and os.path.lexists(project.absolute(CONFIG_PATH))
            is_inside = (os.path.realpath(folder) + os.sep).startswith(file["root"] + os.sep)
            if file["version"] and is_inside and not has_own:
                project = kept if (kept := project_at(file["root"])).git_dir == project.git_dir else project
        return project

    def config(self, project: Project) -> Config | None:
        """Raises ConfigError."""
        if self.is_loosened(project, CONFIG_PATH):
            content = self.content(project, CONFIG_PATH)
            return None if content is None else parse_config(project, content)
        if project not in self._configs:
            self._configs[project] = load_config(project)
        return self._configs[project]

    def is_loosened(self, project: Project, name: str) -> bool:
        return f"{project.root}/{name}" in self._loosened

    def content(self, project: Project, name: str) -> bytes | None:
        """The version in force of a file that is loosened."""
        file, known = self._loosened[f"{project.root}/{name}"]
        return known.content(file["version"])

    def to_put_back(self) -> list[tuple[RuleFile, str]]:
        """The loosened files that this agent answers for, each with the path of the version in force, if any."""
        return [
            (file, file["version"] and f"{known.folder.path}/{file['version']}")
            for file, known in self._loosened.values()
            if self._event.agent_id in ("", file["agent"])
        ]
