"""A repository held in memory, and what the analyzer finds in it."""

import json
from pathlib import Path

from code_kit.analyzer.extraction.extract import extract
from code_kit.analyzer.languages import dialect_of
from code_kit.analyzer.resolution.file_patterns import FilePatterns
from code_kit.analyzer.resolution.resolver import Resolver
from code_kit.index.snapshots.base import Snapshot

# Small repositories with the right imports for each, modelled on other tools' public bug reports. The cases are
# model-written; those marked `typescript` were checked against TypeScript 5.9.
CASES = list(map(json.loads, filter(None, Path(__file__).with_name("cases.jsonl").read_text("utf-8").split("\n"))))


class Memory(Snapshot):
    def __init__(self, files, links=None):
        """A file's content is text, bytes or, for a dict or list, JSON."""
        texts = {path: json.dumps(it) if isinstance(it, dict | list) else it for path, it in files.items()}
        self.files = {path: text if isinstance(text, bytes) else text.encode() for path, text in texts.items()}
        self.links = links or {}

    with_changes = listed = None  # Resolution needs neither.

    def in_any_case(self, path):
        return max((name for name in self.files if name.lower() == path), default=None)

    def is_file(self, path):
        return path in self.files or path in self.links

    def is_folder(self, path):
        return not path or any(name.startswith(path + "/") for name in self.files)

    def below(self, prefix):
        return [path for path in sorted(self.files) if path.startswith(prefix)]

    def read(self, path):
        return self.files[path]

    def remembered(self, function, data):
        return function(data)

    def json_files(self, glob):
        return [path for path in [*self.files, *self.links] if path.endswith(".json")]

    def link(self, path):
        return self.links.get(path)


def resolved(files, source, specifier, kind="import", type_only=False, aliases=None, local_aliases=None):
    resolver = Resolver(Memory(files), aliases or {}, local_aliases)
    return resolver.resolve(resolver.importer(source), specifier, kind, type_only)


def imports_of(snapshot, source):
    """Each import of a file in the shape of `imports --json`."""
    resolver = Resolver(snapshot, {})
    for line, specifier, kind, type_only, *_, pattern in extract(snapshot.read(source), dialect_of(source)).imports:
        if pattern:
            patterns = FilePatterns(resolver, resolver.importer(source), snapshot.below)
            yield {"specifier": specifier, "kind": kind, "matches": list(patterns.matches(specifier, pattern))}
            continue
        state, path, package, *_ = resolver.resolve(resolver.importer(source), specifier, kind, type_only)
        targets = {
            "file": {"to": path},
            "package": {"package": package},
            "builtin": {"builtin": True},
            "unresolved": {"unresolved": True, "wouldBe": path},
        }
        if state != "folder":
            yield {"line": line, "specifier": specifier, "kind": kind, "typeOnly": type_only, **targets[state]}
