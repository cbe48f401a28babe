"""Reads a shell script into the simple commands that it runs. Nothing is expanded and nothing is run."""

import os
import re
from itertools import dropwhile, pairwise, takewhile

from tree_sitter import Node

from code_kit.analyzer.shell.arguments import Arguments
from code_kit.analyzer.shell.heredocs import PLACEHOLDER, parse_with_heredocs

SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
# Programs that run the rest of their line, each with its options that take a value.
_WRAPPERS = {
    "env": ("-u", "-C", "--unset", "--chdir"),
    "sudo": ("-u", "-g", "-C", "-D", "-h", "-p"),
    "doas": ("-u",),
    "nice": ("-n",),
    "timeout": ("-s", "-k", "--signal", "--kill-after"),
    **dict.fromkeys(("command", "builtin", "exec", "nohup", "time"), ()),
}
_XARGS_VALUED = ("-I", "-n", "-P", "-L", "-d", "-a", "-s", "-E")
_KNOWN_FOLDERS = {"$HOME": "~", "${HOME}": "~", "$PWD": ".", "${PWD}": ".", "$(pwd)": ".", "`pwd`": "."}


class Command:
    def __init__(self, words: list[str], cwd: str) -> None:
        self.words = _unwrapped(words)
        """Without quotes, and without the prefix."""
        self.prefix = words[: len(words) - len(self.words)]
        """The assignments in front, and `env`, `sudo` or the like."""
        self.program = os.path.basename(self.words[0]) if self.words else ""
        self.cwd = cwd
        self.stdin: str | None = None
        """The text of its here-document or here-string."""
        self.outputs: list[tuple[str, bool]] = []
        """Each file that its standard output goes to, and whether it is appended to."""
        self.piped_from: Command | None = None
        self.variables: dict[str, str] = {}
        """What the script has assigned before it. A loop's variable holds all its values."""


def commands_in(script: str, cwd: str) -> list[Command]:
    """In the order in which they run, through lists, pipelines, subshells, substitutions and `sh -c`."""
    root, bodies = parse_with_heredocs(script.encode(errors="replace"))
    reader = _Reader(cwd, bodies)
    reader.read(root)
    return [inner for command in reader.commands for inner in (command, *_run_by(command))]


def path_from(cwd: str, word: str) -> str:
    """The path that a word names, with `~`, `$HOME` and `$PWD` put in."""
    first, slash, rest = word.partition("/")
    return os.path.join(cwd, os.path.expanduser(_KNOWN_FOLDERS.get(first, first) + slash + rest))


def _run_by(command: Command) -> list[Command]:
    arguments = command.words[1:]
    if command.program == "eval":
        return commands_in(" ".join(arguments), command.cwd)
    if command.program in ("xargs", "find"):  # No wrappers, because they add words that cannot be known.
        by_xargs = Arguments(arguments, _XARGS_VALUED, stop_at_operand=True).operands
        lines = [by_xargs] if command.program == "xargs" else _found_by(arguments)
        inner = [Command(words, command.cwd) for words in lines]
        return [each for first in inner for each in (first, *_run_by(first))]
    if command.program not in SHELLS:
        return []
    flagged = (script for flag, script in pairwise(arguments) if re.fullmatch(r"-[a-z]*c[a-z]*", flag))
    source = command.piped_from
    echoed = " ".join(source.words[1:]) if source and source.program == "echo" else source and source.stdin
    script = next(flagged, command.stdin or echoed)
    return commands_in(script, command.cwd) if script else []


def _found_by(arguments: list[str]) -> list[list[str]]:
    """The commands that `find` runs on what it finds."""
    starts = (index + 1 for index, word in enumerate(arguments) if word in ("-exec", "-execdir", "-ok", "-okdir"))
    return [list(takewhile(lambda word: word not in (";", "+"), arguments[start:])) for start in starts]


class _Reader:
    def __init__(self, cwd: str, heredocs: list[bytes]) -> None:
        self.commands: list[Command] = []
        self._cwd = self._previous = cwd
        self._pushed: list[str] = []
        self._heredocs = heredocs
        self._variables: dict[str, str] = {}

    def read(self, node: Node) -> Command | None:
        """Gives the command that a redirection or a pipe after the node would apply to."""
        if node.type == "command":
            return self._read_command(node)
        if node.type in ("variable_assignment", "for_statement"):
            self._assign(node)
        outer_cwd = self._cwd
        last = None
        for child in _flattened(node):
            if child.type.endswith("_redirect"):
                last = last or self._add([])
                self._redirect(last, child)
            elif command := self.read(child):
                command.piped_from = last if node.type == "pipeline" else command.piped_from
                last = command
        if node.type in ("subshell", "command_substitution", "process_substitution"):
            self._cwd = outer_cwd
        return last

    def _read_command(self, node: Node) -> Command:
        redirects = [child for child in node.named_children if child.type.endswith("_redirect")]
        parts = [child for child in node.named_children if not child.type.endswith("_redirect")]
        for part in parts:
            self.read(part)
        command = self._add([value_of(part) for part in parts if part.type not in ("variable_assignment", "comment")])
        command.prefix[:0] = (value_of(part) for part in parts if part.type == "variable_assignment")
        for redirect in redirects:
            self._redirect(command, redirect)
        if command.program in ("cd", "pushd", "popd"):
            self._change_folder(command)
        return command

    def _assign(self, node: Node) -> None:
        if name := node.child_by_field_name("name") or node.child_by_field_name("variable"):
            values = node.children_by_field_name("value")
            words = (word for value in values for word in (value.named_children if value.type == "array" else [value]))
            self._variables = self._variables | {value_of(name): " ".join(map(value_of, words))}

    def _change_folder(self, command: Command) -> None:
        folder = next((word for word in command.words[1:] if word == "-" or not word.startswith("-")), "~")
        if command.program == "pushd":
            self._pushed.append(self._cwd)
        elif command.program == "popd":
            folder = self._pushed.pop() if self._pushed else "."
        target = self._previous if folder == "-" else path_from(self._cwd, folder)
        self._previous, self._cwd = self._cwd, target

    def _add(self, words: list[str]) -> Command:
        self.commands.append(Command(words, self._cwd))
        self.commands[-1].variables = self._variables
        return self.commands[-1]

    def _redirect(self, command: Command, node: Node) -> None:
        operator = next((child.type for child in node.children if not child.is_named), "")
        descriptor = node.child_by_field_name("descriptor")
        operands = [child for child in node.named_children if child != descriptor]
        for operand in operands:
            self.read(operand)
        target, *arguments = map(value_of, operands) if operands else [""]
        command.words += arguments  # The grammar takes the words after a redirection for more targets.
        number = target.removeprefix(PLACEHOLDER)
        if operator == "<<<":
            command.stdin = target + "\n"
        elif operator == "<" and number != target and int(number) < len(self._heredocs):
            command.stdin = self._heredocs[int(number)].decode(errors="replace")
        elif operator in (">", ">>", ">|", "&>", "&>>") and (not descriptor or descriptor.text == b"1"):
            command.outputs.append((target, operator.endswith(">>")))


def _flattened(node: Node) -> list[Node]:
    """The children, with those of nested lists: `a && b && c` nests once for each command."""
    children = node.named_children
    later: list[Node] = []
    while node.type == "list" and children and children[0].type == "list":
        later += children[:0:-1]
        children = children[0].named_children
    return children + later[::-1]


def value_of(node: Node) -> str:
    text = (node.text or b"").decode(errors="replace")
    if node.type in ("concatenation", "command_name", "variable_assignment"):
        return "".join(map(value_of, node.children))
    if node.type == "raw_string":
        return text[1:-1]
    if node.type == "ansi_c_string":
        return unescape(text[2:-1])
    if node.type == "string":
        return re.sub(r'\\(?:\n|([$`"\\]))', r"\1", text[1:-1]) if "\\" in text else text[1:-1]
    return re.sub(r"\\(?:\n|(.))", r"\1", text) if node.type == "word" and "\\" in text else text


def unescape(text: str) -> str:
    r"""Reads `\n` and the like, as `$'...'`, `printf` and `echo -e` do."""
    return re.sub(r"""\\([nt\\'"])""", lambda match: {"n": "\n", "t": "\t"}.get(match[1], match[1]), text)


def _unwrapped(words: list[str]) -> list[str]:
    while words and (wrapper := os.path.basename(words[0])) in _WRAPPERS:
        rest = Arguments(words[1:], _WRAPPERS[wrapper], stop_at_operand=True).operands[
            1 if wrapper == "timeout" else 0 :
        ]
        words = list(dropwhile(lambda word: re.match(r"\w+=|-$", word), rest))
    return words
