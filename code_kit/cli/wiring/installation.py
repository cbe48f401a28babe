"""What `install` would change in the hosts' settings, and what a person should know about it."""

import contextlib
import os
from collections.abc import Iterable, Iterator

from code_kit.cli.wiring.hosts import FORMATS, HostFormat
from code_kit.cli.wiring.settings import SettingsFile
from code_kit.documents import field
from code_kit.errors import UserError
from code_kit.index.project import Project


def detect_hosts(project: Project) -> tuple[list[HostFormat], str]:
    """The hosts in use, and a line on how that is known. The project's files win over this machine's programs."""
    used = [host for host in FORMATS.values() if host.is_used_in(project)]
    hosts = used or [host for host in FORMATS.values() if host.is_on_the_path()]
    found = f"Found {', '.join(host.title for host in hosts)} {'in this project' if used else 'on the PATH'}."
    if not hosts:
        hosts, found = [FORMATS["claude"]], "Found no coding agent, so Claude Code is assumed."
    others = [name for name, host in FORMATS.items() if host not in hosts]
    return hosts, found + f" For another agent, pass --host with one of: {', '.join(others)}." * bool(others)


def settings_files(project: Project, hosts: Iterable[HostFormat]) -> list[SettingsFile]:
    """Each file once, even if links lead to it from two places."""
    paths = {os.path.realpath(path): (host, path) for host in hosts for path in host.files(project)}
    return [SettingsFile(project, host, path) for host, path in paths.values()]


def has_hooks(project: Project) -> bool:
    """Whether some host's settings call code-kit, as far as they can be read."""
    for host in FORMATS.values():
        with contextlib.suppress(UserError):
            if any(file.handlers() or uses_plugin(file) for file in settings_files(project, [host])):
                return True
    return False


def cautions(file: SettingsFile) -> Iterator[str]:
    """What in a settings file may keep the hook from working as installed."""
    if events := dict.fromkeys(handler.event for handler in file.handlers() if not handler.is_ours):
        yield f"{file.name} calls the hook in a command of your own, which code-kit leaves alone: {', '.join(events)}."
    if uses_plugin(file) and file.handlers():
        yield f"{file.name} also enables a code-kit plugin, so each check would run twice. Keep one of the two."
    if are_hooks_off(file):
        yield f"{file.name} switches all hooks off."


def uses_plugin(file: SettingsFile) -> bool:
    plugins = field(file.document, "enabledPlugins", dict)
    return any(name.startswith("code-kit@") and is_on for name, is_on in plugins.items())


def are_hooks_off(file: SettingsFile) -> bool:
    document = file.document
    return document.get("disableAllHooks") is True or field(document, "hooksConfig", dict).get("enabled") is False
