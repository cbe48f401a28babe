"""What `install` would change in the hosts' settings, and what a person should know about it."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from typing import NamedTuple

from code_kit.cli.hosts import DEFAULT, all_hosts, host_named
from code_kit.cli.hosts.host import Host
from code_kit.cli.install.files import FileChange
from code_kit.cli.install.hook_file import HookFile
from code_kit.cli.install.ignored import ignored_files_problem
from code_kit.cli.install.skills import skills_folders
from code_kit.cli.install.timeouts import timeouts_for
from code_kit.cli.install.workflow import with_workflow, without_workflow
from code_kit.errors import UserError
from code_kit.index.project import CONFIG_PATH, Project
from code_kit.rules.config.model import NO_RULES, Config
from code_kit.rules.team.ownership import Team


class Request(NamedTuple):
    names: tuple[str, ...]
    """Of hosts, or `all`, or `none`."""
    is_personal: bool
    workflow: bool
    source: str | None
    skills: bool
    force: bool


class Installation(NamedTuple):
    hosts: list[Host]
    changes: list[FileChange]
    notes: list[str]
    copies: list[FileChange]
    """The files of the skills."""


def plan_install(project: Project, config: Config, request: Request) -> Installation:
    """For the named hosts, or else for those in use."""
    hosts, notes = (_named(request.names), []) if request.names else _detect_hosts(project, request.is_personal)
    files = _hook_files(project, hosts, request.is_personal)
    changes = [file.with_hooks(timeouts_for(config)) for file in files]
    notes += (caution for file in files for caution in cautions(file))
    if request.workflow:
        change, note = with_workflow(project, request.source)
        changes, notes = [*changes, change], [*notes, note]
    copies, skill_notes = _with_skills(project, config, hosts, request) if request.skills else ([], [])
    notes += skill_notes
    notes += (host.trust_step for host in hosts if host.trusts_each_hook or not request.is_personal)
    if not all(file.own_copy for file in files) and not shutil.which("code-kit"):
        notes.append("The hooks run `code-kit`, which is not on the PATH here.")
    if request.is_personal:
        return Installation(hosts, changes, [*notes, f"The hooks act in each project that has {CONFIG_PATH}."], copies)
    if hosts and config is NO_RULES:
        notes.append(f"The hooks do nothing until {CONFIG_PATH} exists. Draft it with: code-kit init")
    if problem := ignored_files_problem(project, (change.name for change in changes + copies if change.new)):
        notes.append(problem)
    return Installation(hosts, changes, notes, copies)


def plan_removal(project: Project, request: Request) -> Installation:
    hosts = _named(request.names or ("all",))
    files = _hook_files(project, hosts, request.is_personal)
    changes = [file.without_hooks() for file in files] + ([without_workflow(project)] if request.workflow else [])
    notes, copies = [caution for file in files for caution in cautions(file)], []
    if request.skills:
        for folder in skills_folders(project, hosts or all_hosts(), is_personal=request.is_personal):
            copies += folder.without_skills()
            notes += folder.notes
    return Installation(hosts, changes, notes, _each_once(copies))


def is_in_use(project: Project, host: Host) -> bool:
    return any(os.path.exists(f"{folder}/{name}") for folder in (project.top, project.root) for name in host.markers)


def hook_paths(project: Project, host: Host) -> list[str]:
    """The hook finds the config from each file, so the hook file at the top also serves a config in a subfolder."""
    folders = [project.top, project.root] if host.reads_start_folder else [project.top]
    return [os.path.join(folder, host.hook_file) for folder in dict.fromkeys(folders)]


def has_hooks(project: Project) -> bool:
    """Whether some host's settings call code-kit, as far as they can be read."""
    for host in all_hosts():
        with contextlib.suppress(UserError):
            files = (HookFile(project, host, path) for path in (*hook_paths(project, host), None))
            if any(file.handlers() or file.uses_plugin() for file in files):
                return True
    return False


def cautions(file: HookFile) -> Iterator[str]:
    """What in a settings file may keep the hook from working as installed."""
    if events := dict.fromkeys(handler.event for handler in file.handlers() if not handler.is_ours):
        yield f"{file.name} calls the hook in a command of your own, which code-kit leaves alone: {', '.join(events)}."
    if file.host.are_hooks_off(file.document):
        yield f"{file.name} switches the hooks off."


def _with_skills(
    project: Project, config: Config, hosts: list[Host], request: Request
) -> tuple[list[FileChange], list[str]]:
    """With no host to get hooks, they are for those in use."""
    hosts = hosts or _detect_hosts(project, request.is_personal)[0]
    folders = skills_folders(project, hosts, is_personal=request.is_personal)
    copies = [copy for folder in folders for copy in folder.with_skills(force=request.force)]
    notes = [note for folder in folders for note in folder.notes]
    if config.has_lead and not request.is_personal:
        team = Team(project, config)
        if unowned := next((copy.name for copy in copies if team.is_unowned(copy.name)), None):
            notes.append(f'Add "{unowned.partition("/")[0]}" to lead.paths: verify fails on files that nobody owns.')
    if any(copy.action == "create" and copy.name.endswith("/SKILL.md") for copy in copies):
        notes.append("To start, ask your agent to use the skill code-kit-next.")
    return _each_once(copies), notes


def _each_once(copies: list[FileChange]) -> list[FileChange]:
    """One host's folder of a skill may be a link to another's."""
    return list({os.path.realpath(copy.path): copy for copy in copies}.values())


def _hook_files(project: Project, hosts: list[Host], is_personal: bool) -> list[HookFile]:
    """Each file once, even if links lead to it from two places."""
    if is_personal:
        return [HookFile(project, host, None) for host in hosts]
    paths = {os.path.realpath(path): (host, path) for host in hosts for path in hook_paths(project, host)}
    return [HookFile(project, host, path) for host, path in paths.values()]


def _named(names: tuple[str, ...]) -> list[Host]:
    return [host for host in all_hosts() if host.name in names or "all" in names]


def _detect_hosts(project: Project, is_personal: bool) -> tuple[list[Host], list[str]]:
    """The hosts in use, and a note on how that is known. The project's files win over this machine's programs."""
    used = [host for host in all_hosts() if is_in_use(project, host) and not is_personal]
    hosts = used or [host for host in all_hosts() if shutil.which(host.name)]
    note = f"Found {', '.join(host.title for host in hosts)} {'in this project' if used else 'on the PATH'}."
    if not hosts:
        hosts, note = [host_named(DEFAULT)], f"Found no coding agent, so {host_named(DEFAULT).title} is assumed."
    if others := [host.name for host in all_hosts() if host not in hosts]:
        note += f" For another agent, pass --host with one of: {', '.join(others)}."
    return hosts, [note]
