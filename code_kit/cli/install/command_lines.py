"""The command lines that hosts run. Each ends with exit code 0 and valid JSON even if code-kit is missing or crashes.

None starts a process besides code-kit: `echo` and `test` are part of the shell.
"""

import json
import re

from code_kit.cli.hooks.events import AFTER, BEFORE, Event
from code_kit.cli.hosts import all_hosts
from code_kit.cli.hosts.host import Host

NOT_CHECKED = "code-kit is not on the PATH or did not run, so this was not checked."
_ECHO = r"echo '[^']*'"
_FALLBACK = rf"""true|exit 0|{_ECHO}|\{{ test "\$[A-Z_]+" && {_ECHO} \|\| {_ECHO}; \}}"""
_CALL = r"(?:[\w./~-]*/)?code-kit hook(?: --host[ =][\w-]+| --user)*"
_OURS = re.compile(rf"(?:\{{ )?{_CALL}(?: \|\| (?:{_FALLBACK}))?(?:; \}})?")


def posix(host: Host, event: str, *, is_personal: bool = False) -> str:
    kind = host.events[event]
    fallback = _fallback(host, event, kind)
    runners = [one for one in all_hosts() if one.variable and host.name in (one.name, one.runs_hooks_of)]
    for other in runners:
        if other is not host and kind == BEFORE:  # It blocks the tool on an answer that is not its own.
            fallback = f'{{ test "${other.variable}" && {_fallback(other, event, kind)} || {fallback}; }}'
    line = f"{_call(host, is_personal)} || {fallback}"
    # Such a host appends the payload as a here-document, which reaches code-kit only if the line is one command.
    return f"{{ {line}; }}" if runners else line


def powershell(host: Host, event: str, *, is_personal: bool = False) -> str:
    """Windows PowerShell 5.1 has no `||`."""
    attempt = f"try {{ {_call(host, is_personal)}; if ($LASTEXITCODE) {{ throw }} }}"
    return f"{attempt} catch {{ {_fallback(host, event, host.events[event])} }}; exit 0"


def is_ours(command: str) -> bool:
    """Whether a command only runs the hook, so that nothing is lost when it is replaced."""
    return bool(_OURS.fullmatch(command.strip()))


def calls_the_hook(command: str) -> bool:
    return bool(re.search(r"""\bcode[-_]kit(?:\.exe)?["']? +hook\b""", command))


def _call(host: Host, is_personal: bool) -> str:
    return f"code-kit hook --host {host.name}" + (" --user" if is_personal else "")


def _fallback(host: Host, event: str, kind: str) -> str:
    """Prints the notice, but not after a tool, where it has just been given."""
    reply = {} if kind == AFTER else host.fallback(Event(kind, event, ".", ""), NOT_CHECKED)
    return f"echo '{json.dumps(reply)}'"
