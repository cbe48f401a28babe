"""Finds the paths that a move outdates outside imports: in manifests, configs, scripts and moved files' strings."""

import contextlib
import re
from collections.abc import Iterator, Mapping

from code_kit.analyzer.editing.spelling import is_relative, relative
from code_kit.analyzer.languages import WITH_IMPORTS
from code_kit.analyzer.resolution.finder import is_settings
from code_kit.index.graph.graph import Graph
from code_kit.index.project import BASELINE_PATH, CONFIG_PATH
from code_kit.index.snapshots.listing import Listing
from code_kit.notes import Note
from code_kit.paths import basename, join, parent, upwards
from code_kit.rules.rewriting.relocation import Relocation
from code_kit.rules.rewriting.rewrite import Rewrite

_PATH = r"[\w@.~+-](?:[\w@.~+$/\[\]-]|(?<=/)\([\w.-]+\))*"
_RELATIVE_STRING = "|".join(
    rf"(?<={opener})\.\.?/(?:(?!\$\{{)[^{closer}*?])*" for opener, closer in ("''", '""', "``", (r"url\(", ")"))
)
_TEXT_FILES = (*WITH_IMPORTS, ".json", ".jsonc", ".yaml", ".yml", ".toml", ".html", ".md", ".sh")
_FOLDERS_OF_THE_TOP = (".github/", ".circleci/", ".husky/")
"""The paths in their files start at the top of the repository."""


def outdated_paths(graph: Graph, new_paths: Mapping[str, str], relocate: Relocation, rewrite: Rewrite) -> list[Note]:
    """`new_paths` has each moved file. It and `relocate` take paths from the top."""
    project, listing = graph.project, graph.listing
    names = {basename(path).partition(".")[0] or basename(path) for path in relocate.moves}
    notes = []
    for path, folder in sorted(_files_to_search(listing, new_paths, relocate).items()):
        text = ""
        with contextlib.suppress(OSError):
            text = listing.read(path).decode(errors="replace")
        is_manifest = basename(path) == "package.json" and any(folder in upwards(old) for old in relocate.moves)
        if "\0" in text or not (path in new_paths or is_manifest or any(name in text for name in names)):
            continue
        imported = {found.specifier for found in graph.imports([project.from_root(path)])}
        if file := rewrite.get(project.from_root(path)):
            imported.update(file.old[start:end].decode(errors="replace") for start, end, _ in file.edits)
        imported = {re.split(r"[*?]|\$\{", specifier)[0] for specifier in imported}  # As far as a word goes.
        is_code = path.endswith(WITH_IMPORTS) and not is_settings(path)
        for line, word in _words(text, only_relative=is_code):
            named = join(folder, word)
            new_folder = parent(relocate(path)) if folder == parent(path) else folder
            if word in imported or not named:
                continue
            if join(new_folder, word) != relocate(named) and _exists(listing, named) and _is_path(word, text, path):
                is_moved = relocate(named) != named
                now = f"is now {project.from_root(relocate(named))}"
                message = f"names {word}, which {now if is_moved else 'from here is ' + relative(new_folder, named)}."
            elif is_manifest and path not in new_paths and (source := _source_of(graph, path, word)) in new_paths:
                message = f"names {word}, whose source is now {project.from_root(new_paths[source])}."
            else:
                continue
            notes.append(Note(project.from_root(relocate(path)), line, "path", message))
    return list(dict.fromkeys(notes))


def _files_to_search(listing: Listing, new_paths: Mapping[str, str], relocate: Relocation) -> dict[str, str]:
    """Each with the folder at which its paths start. Searching every file would take longer than the move."""
    project = listing.project
    above = {folder for path in relocate.moves for folder in upwards(parent(path))}
    files = {path: parent(path) for path in new_paths if path.endswith(_TEXT_FILES)}
    for path in listing.blobs:
        folder, _, name = path.rpartition("/")
        if folder in above:
            is_script = name.endswith(WITH_IMPORTS) and not is_settings(name) and ".config." not in name
            if not is_script and "lock" not in name and not name.startswith("CHANGELOG"):
                files[path] = folder
        elif name.startswith("tsconfig"):
            files[path] = folder
    files |= {path: "" for folder in _FOLDERS_OF_THE_TOP for path in listing.below(folder)}
    files[project.from_top(CONFIG_PATH)] = project.prefix[:-1]
    files.pop(project.from_top(BASELINE_PATH), None)
    return {path: folder for path, folder in files.items() if listing.is_file(path) and path not in listing.links}


def _words(text: str, *, only_relative: bool) -> Iterator[tuple[int, str]]:
    pattern = _RELATIVE_STRING if only_relative else _PATH
    for number, line in enumerate(text.split("\n"), 1):
        for word in re.findall(pattern, line.replace("<rootDir>/", "./").replace('src="/', 'src="./')):
            yield number, word


def _is_path(word: str, text: str, path: str) -> bool:
    """A bare word such as `test` is one only where it is a whole string."""
    is_whole_string = f'"{word}"' in text.replace(f'"{word}":', "") or f"'{word}'" in text
    return "/" in word or "." in word.strip(".") or (is_whole_string and not path.endswith(".md"))


def _exists(listing: Listing, path: str) -> bool:
    return listing.is_file(path) or listing.is_folder(path)


def _source_of(graph: Graph, manifest: str, word: str) -> str:
    """The source of the build output that a manifest names."""
    if not word.endswith(WITH_IMPORTS):
        return ""
    target = graph.resolver.resolve(
        graph.resolver.importer(manifest), word if is_relative(word) else "./" + word, "import"
    )
    return (target.path or "") if target.state == "file" else ""
