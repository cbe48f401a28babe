"""The command lines that hosts run. Each ends with exit code 0 and valid JSON even if code-kit is missing or crashes.

None starts a process besides code-kit: `command`, `echo` and `test` are part of the shell.

`own_copy` is the way from the hook file's project folder to the folder with node_modules, such as `web/`. A line with
one runs the project's copy if that is installed, and else the one on the PATH.
"""

import json
import re

from code_kit.cli.hooks.events import AFTER, BEFORE, Event
from code_kit.cli.hosts import all_hosts
from code_kit.cli.hosts.host import Host
from code_kit.cli.install.own_copy import LAUNCHER, LAUNCHER_FOLDER

NOT_CHECKED = "code-kit is not on the PATH or did not run, so this was not checked."
_ECHO = r"echo '[^']*'"
_FALLBACK = rf"""true|exit 0|{_ECHO}|\{{ test "\$[A-Z_]+" && {_ECHO} \|\| {_ECHO}; \}}"""
_CALL = r"(?:[\w.@/~-]*/)?code-kit hook(?: --host[ =][\w-]+| --user)*"
_OURS = re.compile(rf"(?:\{{ )?{_CALL}(?: \|\| {_CALL})?(?: \|\| (?:{_FALLBACK}))?(?:; \}})?")
PLAIN_FOLDER = r"(?:(?:\.\.|[\w.@][\w.@-]*)/)*"
"""It means the same in every shell."""


def posix(host: Host, event: str, *, is_personal: bool = False, own_copy: str | None = None) -> str:
    kind = host.events[event]
    fallback = _fallback(host, event, kind)
    runners = [one for one in all_hosts() if one.variable and host.name in (one.name, one.runs_hooks_of)]
    for other in runners:
        if other is not host and kind == BEFORE:  # It blocks the tool on an answer that is not its own.
            fallback = f'{{ test "${other.variable}" && {_fallback(other, event, kind)} || {fallback}; }}'
    call = _call(host, is_personal)
    if own_copy is not None:
        call = f"{own_copy}{LAUNCHER_FOLDER}{call} || {call}" if host.has_one_line else _search(host, own_copy) + call
    line = f"{call} || {fallback}"
    # Such a host appends the payload as a here-document, which reaches code-kit only if the line is one command.
    return f"{{ {line}; }}" if runners else line


def powershell(host: Host, event: str, *, is_personal: bool = False, own_copy: str | None = None) -> str:
    """Windows PowerShell 5.1 has no `||`."""
    call = _call(host, is_personal)
    if own_copy is not None:
        exists = "Test-Path -LiteralPath"
        is_top = f"{exists} ($kit + '/{host.hook_file}')"
        top = f"$kit = $PWD.Path; while ($kit -and -not ({is_top})) {{ $kit = Split-Path $kit }}"
        own = f"& $kit {call.removeprefix('code-kit ')}"
        call = f"{top}; $kit += '/{own_copy}{LAUNCHER}.cmd'; if ({exists} $kit) {{ {own} }} else {{ {call} }}"
    attempt = f"try {{ {call}; if ($LASTEXITCODE) {{ throw }} }}"
    return f"{attempt} catch {{ {_fallback(host, event, host.events[event])} }}; exit 0"


def own_copy_in(command: str) -> str | None:
    found = re.search(rf'(?:^|kit="\$[^/"]*/)({PLAIN_FOLDER}){LAUNCHER_FOLDER}', command)
    return found[1] if found else None


def is_ours(command: str) -> bool:
    """Whether a command only runs the hook, so that nothing is lost when it is replaced."""
    if (own_copy := own_copy_in(command)) is not None:
        for host in all_hosts():
            command = command.replace(_search(host, own_copy), "", 1)
    return bool(_OURS.fullmatch(command.strip()))


def calls_the_hook(command: str) -> bool:
    return bool(re.search(r"""\bcode[-_]kit(?:\.exe)?["']? +hook\b""", command))


def _call(host: Host, is_personal: bool) -> str:
    return f"code-kit hook --host {host.name}" + (" --user" if is_personal else "")


def _search(host: Host, own_copy: str) -> str:
    """Goes before the call. PowerShell can parse it, as Copilot CLI gives it Claude Code's lines on Windows."""
    if host.reads_start_folder:  # The hook file is in the folder where the host started.
        start, folder = "", f"${{{host.folder_variable}:-.}}"
    else:
        start = f'kit=$PWD; until test -f "$kit/{host.hook_file}" || test -z "$kit"; do kit=${{kit%/*}}; done; '
        folder = "$kit"
    return f'{start}kit="{folder}/{own_copy}{LAUNCHER_FOLDER}"; test -x "$kit"code-kit || kit=; command "$kit"'


def _fallback(host: Host, event: str, kind: str) -> str:
    """Prints the notice, but not after a tool, where it has just been given."""
    reply = {} if kind == AFTER else host.fallback(Event(kind, event, ".", ""), NOT_CHECKED)
    return f"echo '{json.dumps(reply)}'"
