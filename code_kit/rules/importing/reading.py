"""Reads another tool's config: JSON, TOML, or a script that the user's Node evaluates."""

import os
import shutil
import subprocess
import tempfile
import tomllib
from typing import NamedTuple

from code_kit.documents import parse_json
from code_kit.errors import UserError
from code_kit.files import read_user_file
from code_kit.index.graph.graph import Graph
from code_kit.index.snapshots.listing import Listing
from code_kit.paths import basename, below, is_installed, join
from code_kit.rules.importing.translation import Untranslatable
from code_kit.rules.rule import Document

SCRIPTS = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts")
_NODE_SECONDS = 60
# The result goes to a file, because a config may print too.
_NODE_PROGRAM = """
const [output, path, specifier] = process.argv.slice(1);
const result = async () => specifier
  ? require("module").createRequire(path).resolve(specifier)
  : (await import(require("url").pathToFileURL(path))).default;
result().then(value => require("fs").writeFileSync(output, JSON.stringify(value ?? null))).then(
  () => process.exit(0), error => { console.error(String(error).split("\\n")[0]); process.exit(1); });
"""


class ToolFile(NamedTuple):
    path: str
    """As the user gave it."""
    document: Document
    folder: str
    """Where the tool's paths start, from the root."""
    graph: Graph

    @property
    def tree(self) -> Listing:
        return self.graph.listing

    def files(self) -> list[str]:
        """Those in the folder, relative to it."""
        return [inner for path in self.tree.files() if (inner := below(path, self.folder))]

    def from_root(self, path: str) -> str:
        """For a path that is absolute, or starts at the folder. Raises Untranslatable."""
        path = self.tree.project.relative(path) if os.path.isabs(path) else join(self.folder, path)
        if path.partition("/")[0] == ".." or is_installed(path + "/"):
            raise Untranslatable(f"{path} is not among the project's files.")
        return path

    def tag(self, name: str) -> str:
        """A name that the configs of other folders do not use."""
        return f"{name}@{self.folder}" if self.folder else name

    def settings(self, path: str) -> Document:
        """A JSON file, by its path from the root. Empty if it is missing or broken."""
        try:
            document = parse_json(read_user_file(self.tree.project.absolute(path)) or b"")
        except ValueError:
            return {}
        return document if isinstance(document, dict) else {}

    def manifests(self) -> list[Document]:
        paths = (join(self.folder, path) for path in self.files() if basename(path) == "package.json")
        return list(map(self.settings, paths))


def read_document(path: str) -> Document:
    """Raises UserError."""
    data = read_user_file(path)
    if data is None:
        raise UserError(f"There is no {path}.")
    try:
        if path.endswith(SCRIPTS):
            document = _ask_node(path)
        elif path.lower().endswith(".toml"):
            document = tomllib.loads(data.decode("utf-8-sig"))
        else:
            document = parse_json(data)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} cannot be read: {str(error).rstrip('.')}.") from None
    if not isinstance(document, dict):
        raise UserError(f"{path} holds no config: it should be an object, or a script that exports one.")
    return document


def installed_file(specifier: str, importer: str) -> str | None:
    """The file that Node finds under a package's name."""
    try:
        return str(_ask_node(importer, specifier))
    except ValueError:
        return None


def _ask_node(path: str, *specifier: str) -> object:
    """What a script exports, or where a specifier in it leads. Raises ValueError."""
    if not (node := shutil.which("node")):
        raise ValueError("it takes Node to evaluate it, and there is no node on the PATH")
    with tempfile.TemporaryDirectory() as folder:
        output = os.path.join(folder, "result.json")
        command = [node, "--no-warnings", "-e", _NODE_PROGRAM, output, os.path.abspath(path), *specifier]
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_NODE_SECONDS)
        except subprocess.TimeoutExpired:
            raise ValueError(f"Node had not finished with it after {_NODE_SECONDS} s") from None
        if (result := read_user_file(output)) is None:
            said = done.stderr.decode(errors="replace").strip().splitlines() or ["it ended before it exported anything"]
            raise ValueError(f"in Node, {said[-1]}")
        return parse_json(result)
