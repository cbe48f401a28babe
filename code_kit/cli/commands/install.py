import click

from code_kit.cli.hosts import NAMES
from code_kit.cli.install.files import FileChange
from code_kit.cli.install.installation import Request, plan_install, plan_removal
from code_kit.cli.invocation import Invocation, common_options
from code_kit.cli.reporters.as_json import show_json
from code_kit.cli.reporters.terminal import show, styled
from code_kit.errors import UserError

_DONE = {"create": "Created", "update": "Updated", "delete": "Deleted"}
_COLOURS = {"+": "green", "-": "red"}


@click.command("install")
@click.option(
    "--host",
    "names",
    type=click.Choice([*NAMES, "all", "none"]),
    multiple=True,
    help="A coding agent to set up; may be repeated. [default: those in use]",
)
@click.option("--user", is_flag=True, help="Write your personal settings, which hold in every project and folder.")
@click.option("--workflow", is_flag=True, help="Also write a GitHub Actions workflow that runs verify.")
@click.option("--source", metavar="URL", help="With --workflow: where CI gets code-kit, if package.json lacks it.")
@click.option("--skills", is_flag=True, help="Also copy the skills of the team workflow to where the hosts read them.")
@click.option("--force", is_flag=True, help="With --skills: replace edited skills too, keeping backups.")
@click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
@click.option("--remove", is_flag=True, help="Take code-kit's entries out instead.")
@common_options(at=False)
def command(
    invocation: Invocation,
    names: tuple[str, ...],
    user: bool,
    workflow: bool,
    source: str | None,
    skills: bool,
    force: bool,
    dry_run: bool,
    remove: bool,
) -> None:
    """Add code-kit's hooks to the settings of the coding agents in use.

    Everything else in those files stays as it is. If one of them cannot be parsed, none is written.

    Older entries are updated in place, and keep a longer timeout and any keys that you added. A command of your own
    around the hook, such as `uv run code-kit hook`, is left alone and counts for its event. --remove deletes a file
    that holds nothing else, and with --workflow an unedited workflow.

    A host is in use if the project has its settings or instructions, such as CLAUDE.md, .codex/ or .cursorrules. If
    none is, and with --user, the hosts on the PATH are taken, and failing that Claude Code. --user writes below
    ~/.claude, ~/.codex, ~/.gemini, ~/.cursor and ~/.copilot, and follows CLAUDE_CONFIG_DIR, CODEX_HOME,
    GEMINI_CLI_HOME and COPILOT_HOME.

    A host waits at least 60 s at a start, 120 s before a tool, 600 s after one and 3,600 s at a stop, and longer if
    the limits of `postEdit` and `checks` add up to more. A check with `each` is counted once, so raise the timeout by
    hand if it runs long in many folders.

    Run this again after adding the npm package in a subfolder, or for Gemini CLI. The way to that copy is written
    into the command, if its folders' names have only letters, digits and _.@-

    --skills writes to .claude/skills for Claude Code and to .agents/skills for the other hosts. Run it again to
    update them: it keeps a file that you edited.

    \b
    Example:
      code-kit install --dry-run
      code-kit install --host claude --host codex
      code-kit install --user
      code-kit install --skills
    """
    if source is not None and (remove or not workflow):
        raise UserError("--source says where the workflow gets code-kit, so it goes with --workflow and not --remove.")
    if force and (remove or not skills):
        raise UserError("--force replaces edited skills, so it goes with --skills and not --remove.")
    if set(names) == {"none"} and not workflow and not skills:
        raise UserError("--host none leaves nothing to do. Add --workflow or --skills, or name a host.")
    if user and workflow:
        raise UserError("A workflow belongs to the project, so --workflow does not go with --user. Run each alone.")
    request = Request(names, user, workflow, source, skills, force)
    if remove:
        hosts, edits, notes, copies = plan_removal(invocation.project, request)
    else:
        hosts, edits, notes, copies = plan_install(invocation.project, invocation.config, request)
    changes = edits + copies
    for change in () if dry_run else changes:
        change.make()
    if invocation.as_json:
        items = [{"path": one.name, "action": one.action, "diff": "\n".join(one.diff())} for one in changes]
        show_json({"hosts": [host.name for host in hosts], "files": items, "notes": notes, "dryRun": dry_run})
    else:
        _show_diff(changes if dry_run else edits)  # The skills are many pages long.
        _show(changes, notes, dry_run, remove)
        if not (dry_run or remove) and any(change.action != "unchanged" for change in changes):
            show([_next_steps(user, for_agents=bool(hosts) or skills)])


def _show_diff(changes: list[FileChange]) -> None:
    if diff := [line.expandtabs(4) for change in changes for line in change.diff()]:
        show([styled(line, _COLOURS[line[0]]) if line[0] in _COLOURS else line for line in diff])


def _show(changes: list[FileChange], notes: list[str], dry_run: bool, remove: bool) -> None:
    changed = [change for change in changes if change.action != "unchanged"]
    lines = [f"{f'Would {one.action}' if dry_run else _DONE[one.action]} {one.name}." for one in changed]
    if not changed:
        lines.append("There is nothing to remove." if remove else "Everything is up to date.")
    lines += (line for note in notes for line in note.split("\n"))
    show(lines)


def _next_steps(user: bool, *, for_agents: bool) -> str:
    if not for_agents:
        return "Commit the workflow."
    steps = "Restart" if user else "Commit these files, and restart"
    return f"{steps} any agent that is running. Try the hooks with: code-kit doctor"
