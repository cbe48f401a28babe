"""Finds the file that a path without its extension stands for, and remembers what it looked at."""

import contextlib
import marshal
from codecs import BOM_UTF8
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol
from zlib import crc32

from code_kit.analyzer.resolution.tools import CONFIG_PREFIXES, is_tool_config
from code_kit.documents import parse_yaml
from code_kit.globs import Globs
from code_kit.paths import join, parent, upwards


class Files(Protocol):
    """One state of a repository's files."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def read(self, path: str) -> bytes:
        """Raises OSError."""

    def in_any_case(self, path: str) -> str | None:
        """The file whose path in lower case is this one. Of several, the last in order."""

    def real(self, path: str) -> str:
        """The path with its symbolic links followed."""

    def json_files(self, glob: str) -> list[str]:
        """At least the JSON files that match a glob without braces."""

    def json_texts(self, glob: str) -> dict[str, bytes]:
        """The content of each of those that can be read."""

    def parse_json(self, data: bytes) -> Any:
        """Raises ValueError."""

    def remembered(self, function: Callable[[bytes], Any], data: bytes) -> Any:
        """`function(data)`, perhaps from an earlier run."""


_APPENDED = (".ts", ".tsx", ".js", ".jsx", ".d.ts")
# The compiler does not try these, so they come last. Node and bundlers do.
_LAST_RESORT = (".mts", ".cts", ".mjs", ".cjs", ".json", ".vue", ".svelte", ".gts", ".gjs", "")
_REPLACED = {
    ".js": _APPENDED,
    ".jsx": (".tsx", ".ts", ".jsx", ".js", ".d.ts"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
    ".gjs": (".gts", ".gjs"),
    ".ts": (".ts", ".tsx", ".d.ts"),
    ".tsx": (".tsx", ".ts", ".d.ts"),
}
_IMPLEMENTATIONS = (".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".gjs", ".json")
_SETTINGS_PREFIXES = ("package.json", "pnpm-workspace.yaml", "lerna.json", "rush.json", "tsconfig", "jsconfig")
_BEGINNINGS = {prefix[:3] for prefix in _SETTINGS_PREFIXES + CONFIG_PREFIXES}
NO_SUFFIXES = ("",)


class Finder:
    """Every look that resolution takes at the files goes through here, so an index knows what a change can affect."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.real = files.real
        """Needs no probe: a change to any symbolic link can change every target."""
        self.remembered = files.remembered
        self.probed: set[str] = set()
        """Keys of the paths asked about. A new or deleted file matters only if one of its `change_keys` is here."""
        self.consulted: set[str] = set()
        """The settings that were asked for, present or not. Any change to one can change every target."""
        self.problems: dict[str, str] = {}
        self.kept: dict[str, bytes] = {}
        """Marshalled values that depend on the settings alone. An index hands them on while those do not change."""
        self._documents: dict[str, dict[str, Any] | None] = {}
        self._texts: dict[str, bytes] = {}

    def file(self, path: str, suffixes: tuple[str, ...] = NO_SUFFIXES) -> str | None:
        """The source that `path` names, with its extension replaced or added as the compiler does."""
        path = self.real(path)
        dot = path.rfind(".")
        if dot > path.rfind("/"):
            extension = path[dot:]
            if found := self._first(path[:dot], _REPLACED.get(extension) or (extension, f".d{extension}.ts"), suffixes):
                return found
        return self._first(path, _APPENDED, suffixes)

    def index(self, folder: str, suffixes: tuple[str, ...] = NO_SUFFIXES) -> str | None:
        return self._first(join(self.real(folder), "index"), _APPENDED + _LAST_RESORT[:-1], suffixes)

    def other_file(self, path: str) -> str | None:
        return self._first(self.real(path), _LAST_RESORT, NO_SUFFIXES)

    def module(self, path: str, suffixes: tuple[str, ...] = NO_SUFFIXES) -> str | None:
        return self.file(path, suffixes) or self.index(path, suffixes) or self.other_file(path)

    def first(self, stem: str, extensions: tuple[str, ...]) -> str | None:
        """The first file that is called `stem` and one of the extensions."""
        return self._first(self.real(stem), extensions, NO_SUFFIXES)

    def declaration(self, path: str) -> str | None:
        """The hand-written declarations beside a script or an asset."""
        stem, _, extension = path.rpartition(".")
        if extension in ("js", "jsx", "mjs", "cjs"):
            return self._first(stem, (f".d.{extension.removesuffix('x')[:-2]}ts", ".d.ts"), NO_SUFFIXES)
        return self._first(stem, (f".{extension}.d.ts", f".d.{extension}.ts"), NO_SUFFIXES) if stem else None

    def implementation(self, declaration: str) -> str | None:
        """The file that runs in the place of a declaration file."""
        stem = declaration.rpartition(".d.")[0]
        beside = self._first(stem, (*_IMPLEMENTATIONS, ""), NO_SUFFIXES)
        return beside or self._first(stem + "/index", (".ts", ".tsx", *_IMPLEMENTATIONS), NO_SUFFIXES)

    def in_other_case(self, path: str) -> str | None:
        """The file that a missing one would be where letter case does not count, as on macOS and Windows."""
        stem, _, extension = path.lower().rpartition(".")
        names = [path.lower()]
        if "." + extension in _APPENDED + _LAST_RESORT:
            stem = stem.removesuffix("/index")
            names += (start + end for start in (stem, stem + "/index") for end in _APPENDED + _LAST_RESORT)
        self.probed.add(_probe_key(path))
        found = next(filter(None, map(self._files.in_any_case, names)), None)
        # One that is spelled the same was passed over for another reason, such as its extension.
        return found if found and not found.startswith(path[: len(stem)]) else None

    def is_folder(self, path: str) -> bool:
        path = self.real(path)
        self.probed.add(_short(path + "/"))
        return self._files.is_folder(path)

    def settings(self, path: str) -> dict[str, Any] | None:
        """A tsconfig, package.json or the like: None if it is missing, and empty, with a problem noted, if broken."""
        if path not in self._documents:
            self._documents[path] = self._load(path)
        return self._documents[path]

    def settings_named(self, folder: str, names: list[str]) -> list[str]:
        """Those of the files that exist. `is_settings` must hold for every name."""
        prefix = folder and folder + "/"
        return list(filter(self._files.is_file, map(prefix.__add__, names)))

    def settings_text(self, path: str) -> bytes:
        """The content of a settings file that need not be JSON. Empty if it is missing or cannot be read."""
        if path not in self._texts:
            self._texts[path] = self._read(path) or b""
        return self._texts[path]

    def settings_files(self, glob: str) -> list[str]:
        """The JSON files that match a glob, in order. `is_settings` must hold for all that it can match."""
        matches = Globs([glob], below=False)
        paths: list[str] = self.keeping(f"files {glob}", lambda: sorted(filter(matches, self._files.json_files(glob))))
        return paths

    def settings_texts(self, glob: str) -> dict[str, bytes]:
        """Like `settings_files`, with their content."""
        matches = Globs([glob], below=False)
        return {path: text for path, text in self._files.json_texts(glob).items() if matches(path)}

    def keeping(self, key: str, make: Callable[[], Any]) -> Any:
        """`make()`, which gives plain data and looks at nothing but settings. An error is not kept."""
        if key in self.kept:
            return marshal.loads(self.kept[key])
        value = make()
        with contextlib.suppress(ValueError):  # It is nested too deeply, or holds a date of YAML.
            self.kept[key] = marshal.dumps(value)
        return value

    def _load(self, path: str) -> dict[str, Any] | None:
        text = self._read(path)
        if text is None:
            return None
        if not text.removeprefix(BOM_UTF8).strip():
            return {}
        try:
            parse = partial(self.remembered, parse_yaml) if path.endswith(".yaml") else self._files.parse_json
            document = self.keeping(f"document {path}", partial(parse, text))
            if isinstance(document, dict):
                return document
            self.problems[path] = "not an object"
        except ValueError as error:
            self.problems[path] = str(error)
        return {}

    def _read(self, path: str) -> bytes | None:
        real = self.real(path)
        if not is_settings(real):
            self.consulted.add(real)
        try:
            return self._files.read(real) if self._files.is_file(real) else None
        except OSError as error:
            self.problems[path] = error.strerror or str(error)
            return b""

    def _first(self, stem: str, extensions: tuple[str, ...], suffixes: tuple[str, ...]) -> str | None:
        is_file = self._files.is_file
        self.probed.add(_probe_key(stem))
        if suffixes is not NO_SUFFIXES:
            self.probed.update(_probe_key(stem + suffix) for suffix in suffixes)
        for extension in extensions:
            for suffix in suffixes:
                if is_file(path := stem + suffix + extension):
                    real = self.real(path)
                    if real == path:
                        return path
                    self.probed.add(_probe_key(real))
                    if is_file(real):
                        return real
        return None


def is_settings(path: str) -> bool:
    """Whether resolution looks for files of this name, so that a new one can change any target."""
    name = path.rpartition("/")[2]
    if name[:3] not in _BEGINNINGS:  # This runs for every path of the repository.
        return False
    return name.endswith((".json", ".yaml")) if name.startswith(_SETTINGS_PREFIXES) else is_tool_config(name)


def change_keys(path: str) -> set[str]:
    """What a Finder has probed if adding or deleting `path` can change its answer."""
    return {_probe_key(path), *(_short(folder + "/") for folder in upwards(parent(path)))}


def _probe_key(path: str) -> str:
    """Stands for a path up to the first dot of its last name: the same for `a/Store.ts` and `a/store/index.ios.tsx`."""
    while True:
        path, _, name = path.rpartition("/")
        if (stem := name.partition(".")[0].lower()) != "index":
            return _short(f"{path.lower()}:{stem}")


def _short(text: str) -> str:
    """Where two texts share one, a few more files are resolved again."""
    return hex(crc32(text.encode(errors="surrogatepass")))[2:]
