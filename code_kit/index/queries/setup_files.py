"""The files that a test runner loads for every test, because its config or its command line names them."""

import re
from collections.abc import Container, Iterator
from typing import Any

from code_kit.analyzer.resolution.aliases import CONFIG_FOLDER, ROOT_FOLDER
from code_kit.analyzer.resolution.resolver import Resolver
from code_kit.documents import field, strings
from code_kit.paths import basename, join, parent

_RUNNERS = "jest|vitest|playwright|cypress|karma|wdio|ava|jasmine|web-test-runner|mocharc|bunfig|taprc"
is_runner_config = re.compile(rf"\.?(?:{_RUNNERS})(?:[.-][\w.-]*)?$").match
"""Takes a file's name."""
_LOADED = (
    "setupFiles setupFilesAfterEnv globalSetup globalTeardown snapshotSerializers snapshotResolver testEnvironment "
    "environment preset resolver runner transform supportFile require file helpers"
)
_SWAPPED = "moduleNameMapper alias"
_KEYS = tuple(
    f"{holder}.{key}"
    for holder in ("test", "jest", "ava", "mocha", "e2e", "component", "resolve")
    for key in f"{_LOADED} {_SWAPPED} rootDir".split()
)
_IN_COMMAND = r"(?:--require|-r|--import|--preload|--file|--loader|--setupFiles\w*)[ =]+['\"]?([^\s'\"]+)"


def setup_files(resolver: Resolver, paths: list[str], imported: Container[str]) -> dict[str, list[str]]:
    """Each such file with the configs that name it. Paths are relative to the top."""
    found: dict[str, list[str]] = {}
    for config in paths:
        name = basename(config)
        if name == "package.json" or name.startswith("vite.config.") or is_runner_config(name):
            for path in _named_by(resolver, config, imported):
                found.setdefault(path, []).append(config)
    return found


def _named_by(resolver: Resolver, config: str, imported: Container[str]) -> Iterator[str]:
    values = _values(resolver, config)
    importer = resolver.importer(config)
    folders = [parent(config), importer.home or ""]
    folders += (_located(parent(config), root) for key, value in values if key == "rootDir" for root in strings(value))
    for key, value in values:
        is_alias = key in _SWAPPED.split()
        find = resolver.finder.file if is_alias else resolver.finder.module
        for text in _texts(value) if key != "rootDir" else ():
            files = [find(_located(folder, text)) for folder in folders]
            if not any(files) and not text.startswith(("<", ".", "/")):  # It may be in a workspace package.
                files.append(resolver.resolve(importer, text, "require").path)
            # An alias mostly leads to code that is imported anyway, and only its importers load that.
            yield from (file for file in files if file and not (is_alias and file in imported))


def _values(resolver: Resolver, config: str) -> list[tuple[str, Any]]:
    if config.endswith((".toml", ".yml", ".yaml", "rc")):
        return [
            ("file", re.findall(r"[\w@./-]*[./]\w+", resolver.finder.settings_text(config).decode(errors="replace")))
        ]
    values: list[tuple[str, Any]] = []
    if basename(config) == "package.json":
        manifest = resolver.finder.settings(config) or {}
        scripts = [script for name, script in field(manifest, "scripts", dict).items() if "test" in name]
        values.append(("file", re.findall(_IN_COMMAND, " ".join(strings(scripts)))))
        if manifest.keys().isdisjoint(("jest", "ava", "mocha")):
            return values
    return values + [(key.partition(".")[2], value) for key, value in resolver.tools.values(config, _KEYS)]


def _texts(value: Any) -> Iterator[str]:
    pending = [value]
    for item in pending:
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | list):
            pending += item.values() if isinstance(item, dict) else item


def _located(folder: str, path: str) -> str:
    return join(folder, "./" + path.removeprefix(CONFIG_FOLDER).removeprefix(ROOT_FOLDER))
