"""The command lines that hosts run. Each ends with exit code 0 and valid JSON even if code-kit is missing or crashes.

None starts a process besides code-kit: `echo` and `test` are part of the shell.
"""

import json
import re

from code_kit.cli.hooks.events import AFTER, BEFORE, START

NOT_CHECKED = "code-kit is not on the PATH or did not run, so this was not checked."
_ECHO = r"echo '[^']*'"
_FALLBACK = rf"""true|exit 0|{_ECHO}|\{{ test "\$CURSOR_VERSION" && {_ECHO} \|\| {_ECHO}; \}}"""
_OURS = re.compile(rf"(?:\{{ )?(?:[\w./~-]*/)?code-kit hook(?: --host[ =][\w-]+)?(?: \|\| (?:{_FALLBACK}))?(?:; \}})?")


def posix(host: str, kind: str) -> str:
    fallback = _fallback(host, kind)
    if (host, kind) == ("claude", BEFORE):  # Cursor runs this too, and blocks on an answer that is not its own.
        fallback = f'{{ test "$CURSOR_VERSION" && {_fallback("cursor", kind)} || {fallback}; }}'
    line = f"code-kit hook --host {host} || {fallback}"
    # Cursor appends the payload as a here-document, which reaches code-kit only if the line is one command.
    return f"{{ {line}; }}" if host in ("claude", "cursor") else line


def powershell(host: str, kind: str) -> str:
    """Windows PowerShell 5.1 has no `||`."""
    attempt = f"try {{ code-kit hook --host {host}; if ($LASTEXITCODE) {{ throw }} }}"
    return f"{attempt} catch {{ {_fallback(host, kind)} }}; exit 0"


def is_ours(command: str) -> bool:
    """Whether a command only runs the hook, so that nothing is lost when it is replaced."""
    return bool(_OURS.fullmatch(command.strip()))


def calls_the_hook(command: str) -> bool:
    return bool(re.search(r"""\bcode[-_]kit(?:\.exe)?["']? +hook\b""", command))


def _fallback(host: str, kind: str) -> str:
    """Prints the notice. After a tool it has just been given, and Cursor has no place for one at a stop."""
    reply = {"systemMessage": NOT_CHECKED}
    if host == "copilot":
        reply = {"type": "progress", "message": NOT_CHECKED}
    elif host == "cursor":
        replies = {BEFORE: {"permission": "allow", "user_message": NOT_CHECKED}}
        reply = {"additional_context": NOT_CHECKED} if kind == START else replies.get(kind, {})
    if kind == AFTER:
        reply = {}
    return f"echo '{json.dumps(reply)}'"
