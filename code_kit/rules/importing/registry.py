"""The tools whose rules can be drafted. Nothing else lists them."""

import os
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from code_kit.errors import UserError
from code_kit.files import read_user_file
from code_kit.index.graph.graph import Graph
from code_kit.index.snapshots.listing import Listing
from code_kit.paths import join, parent, upwards
from code_kit.rules.importing.dependency_cruiser import rules as dependency_cruiser
from code_kit.rules.importing.eslint import rules as eslint
from code_kit.rules.importing.fallow import rules as fallow
from code_kit.rules.importing.reading import ToolFile, read_document
from code_kit.rules.importing.translation import Translation
from code_kit.rules.rule import Document


class Tool(NamedTuple):
    name: str
    file_name: str
    """A regular expression for the name of its config."""
    marks: str
    """A regular expression that the text of that config matches if it has rules about imports."""
    recognises: Callable[[Document], bool]
    translate: Callable[[ToolFile, Translation], None]
    export: str = ""
    """The command that writes EXPORTED, for a tool whose own config cannot be read as it is."""


EXPORTED = "eslint-rules.json"
TOOLS = (
    Tool(
        "dependency-cruiser",
        r"\.dependency-cruiser\.(json|[cm]?[jt]s)",
        "",
        dependency_cruiser.recognises,
        dependency_cruiser.translate,
    ),
    Tool(
        "ESLint",
        r"\.eslintrc(\.\w+)*|eslint(\.base)?\.config\.[cm]?[jt]s",
        "enforce-module-boundaries|boundaries/|no-restricted-(paths|imports)",
        eslint.recognises,
        eslint.translate,
        f"npx eslint --print-config SOURCE_FILE > {EXPORTED}",
    ),
    Tool(
        "fallow",
        r"\.fallowrc\.jsonc?|\.?fallow\.toml|fallow\.config\.m?[jt]s",
        "boundaries|rulePacks|bannedDependencies|extends",
        fallow.recognises,
        fallow.translate,
    ),
)


def translate_files(paths: Iterable[str], graph: Graph, config: Document) -> Translation:
    """Raises UserError for a file that cannot be read, or is no config of a known tool."""
    translation = Translation(config)
    for path in paths:
        tool, document = _read(path)
        folder = _start_of_paths(path, graph.listing)
        if folder:
            translation.note(f"The paths in {path} were taken to start at {folder}.")
        tool.translate(ToolFile(path, document, folder, graph), translation)
    return translation


def configs_at_root(tree: Listing) -> list[tuple[str, Tool]]:
    """The files that seem to hold rules about imports. None of them is run."""
    found = []
    for path in (path for path in tree.files() if "/" not in path):
        tool = _tool_named(path)
        if tool and re.search(tool.marks.encode(), tree.read(tree.project.from_top(path))):
            found.append((path, tool))
    return found


def _read(path: str) -> tuple[Tool, Document]:
    named = _tool_named(os.path.basename(path))
    if named and named.export:
        raise UserError(
            f"Only {named.name} can tell which rules {path} gives to a file. "
            f"Run `{named.export}`, and pass {EXPORTED} to --from."
        )
    if (read_user_file(path) or b"").strip() == b"undefined":
        raise UserError(
            f"{path} holds no rules, because ESLint ignores the file that it was printed for. "
            "Print the config of a source file that ESLint checks."
        )
    document = read_document(path)
    if tool := named or next((tool for tool in TOOLS if tool.recognises(document)), None):
        return tool, document
    raise UserError(
        f"{path} is not a config of dependency-cruiser or fallow, nor what `eslint --print-config SOURCE_FILE` prints."
    )


def _tool_named(name: str) -> Tool | None:
    return next((tool for tool in TOOLS if re.fullmatch(tool.file_name, name)), None)


def _start_of_paths(path: str, tree: Listing) -> str:
    """The package around the file, or around the current folder for a file outside the project."""
    project = tree.project
    folder = parent(project.relative(path))
    if folder.partition("/")[0] == "..":
        folder = project.relative(".")
    packages = (above for above in upwards(folder) if tree.is_file(project.from_top(join(above, "package.json"))))
    return next(packages, "")
