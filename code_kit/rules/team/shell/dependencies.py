"""The packages that a shell command adds to a project."""

import re

from code_kit.analyzer.shell.arguments import Arguments
from code_kit.analyzer.shell.commands import Command, path_from
lazy from code_kit.rules.team.shell.workspaces import listed_by_all

_FOLDER_OPTIONS = ("--prefix", "--cwd", "--dir", "-C")
_FILTER_OPTIONS = ("--filter", "--filter-prod", "-F")
_ELSEWHERE = (*_FOLDER_OPTIONS, *_FILTER_OPTIONS)
_NODE_VALUED = (*_ELSEWHERE, "--registry", "--tag", "--save-prefix", "--loglevel", "--cache", "--reporter")
_NPM_VALUED = (
    "-w",
    "--workspace",
    "--omit",
    "--include",
    "--install-strategy",
    "--userconfig",
    "--before",
    "--location",
)
_PIP_VALUED = ("-r", "--requirement", "-c", "--constraint", "-e", "--editable", "-i", "--index-url", "-f", "-t")
_LAUNCHERS = ("npx", "pnpx", "bunx", "corepack", "python")
# The project itself, what only the shell knows, or the value of an option that is not listed here.
_NO_PACKAGE = re.compile(r"(?s)\.(\[.*)?|\./\.\.\.|[$`].*|\d+|true|false|")
# Each manager's actions that add a package, and its options that take a value.
_NODE_MANAGERS = {
    "npm": (("install", "i", "in", "add", "install-test", "it"), (*_NODE_VALUED, *_NPM_VALUED, "--cpu", "--os")),
    "pnpm": (("add", "install", "i"), (*_NODE_VALUED, "--store-dir", "--network-concurrency")),
    "yarn": (("add",), (*_NODE_VALUED, "--mode")),
    "bun": (("add", "a", "install", "i"), (*_NODE_VALUED, "--backend", "--omit")),
    "expo": (("install",), ()),
}
_MANAGERS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    **_NODE_MANAGERS,
    "pip": (("install",), (*_PIP_VALUED, "--extra-index-url", "--find-links", "--target", "--prefix", "--python")),
    "uv": (("add",), ("--group", "--optional", "--package", "--directory", "--project", "-r")),
    "poetry": (("add",), ("--group", "-G", "--directory", "-C", "--source")),
    "cargo": (("add",), ("--features", "-F", "--package", "-p", "--path", "--git", "--rename")),
    "go": (("get",), ()),
    "bundle": (("add",), ("--version", "-v", "--group", "-g", "--source")),
}


def added_packages(command: Command) -> list[str]:
    """Their names. A package is not new if every package.json that the command would change lists it already."""
    manager, *words = _launched([command.program, *command.words[1:]])
    if manager not in _MANAGERS:
        return []
    actions, valued = _MANAGERS[manager]
    arguments = Arguments([part for word in words for part in _expanded(word, command.variables)], valued)
    operands = arguments.operands
    skipped = {"workspace": 2, "global": 1}.get(operands[0], 0) if operands and manager == "yarn" else 0
    action, *specifiers = operands[skipped:] or [""]
    if action not in actions or arguments.has("--dry-run", "--help", "-h"):
        return []
    names = [_name(specifier, manager) for specifier in specifiers if not _NO_PACKAGE.fullmatch(specifier)]
    is_global = arguments.has("-g", "--global") or "global" in (operands[0], *arguments.values("--location"))
    if names and manager in _NODE_MANAGERS and not is_global:
        folder = path_from(command.cwd, [".", *arguments.values(*_FOLDER_OPTIONS)][-1])
        listed = listed_by_all(folder, _selectors(manager, arguments))
        names = [name for name in names if name not in listed]
    return list(filter(None, names))


def approval_name(package: str) -> str:
    return "dep-" + re.sub(r"[^\w.@+-]", "_", package.replace("/", "+"), flags=re.ASCII)


def _expanded(word: str, variables: dict[str, str]) -> list[str]:
    """The words that a variable stands for, if the script spells them out."""
    reference = re.fullmatch(r"\$\{?(\w+)(?:\[[@*]\])?\}?", word)
    value = variables.get(reference[1]) if reference else None
    return [word] if value is None or "$(" in value or "`" in value else value.split()


def _selectors(manager: str, arguments: Arguments) -> list[str]:
    """The workspace members that the command names, spelled as for pnpm's `--filter`, with `/` for the root."""
    if manager == "yarn":
        return arguments.operands[1:2] if arguments.operands[0] == "workspace" else []
    if manager == "npm":
        named = arguments.values("-w", "--workspace")
        if "s" in named or arguments.has("--workspaces", "--ws"):  # `-ws` reads as `-w s`.
            return ["**"]
        return [spelling for name in named for spelling in (name, f"./{name}", f"./{name}/*")]
    if arguments.has("-w", "--workspace-root"):
        return ["/", *arguments.values(*_FILTER_OPTIONS)]
    return arguments.values(*_FILTER_OPTIONS) or (["**"] if arguments.has("-r", "--recursive") else [])


def _launched(words: list[str]) -> list[str]:
    """The command behind `npx` and the like. Its program loses any version, as in `pnpm@9` or `pip3.12`."""
    while True:
        program = words[0].partition("@")[0].rstrip("0123456789.")
        skipped = 2 if program in _NODE_MANAGERS and words[1:2] in (["exec"], ["dlx"], ["x"]) else 1
        if skipped == 1 and program not in _LAUNCHERS and words[:2] != ["uv", "pip"]:
            return [program, *words[1:]]
        words = Arguments(words[skipped:], stop_at_operand=True).operands or [""]


def _name(specifier: str, manager: str) -> str:
    if manager in ("pip", "uv", "poetry"):
        return re.split(r"[\[<>=!~;@\s]", specifier)[0]
    name, _, version = specifier[1:].partition("@")
    if version.startswith("npm:"):  # An alias installs the package that it points at.
        return _name(version.removeprefix("npm:"), manager)
    is_address = any(mark in version for mark in "/:") and not version.startswith("workspace:")
    return specifier if is_address else specifier[:1] + name
