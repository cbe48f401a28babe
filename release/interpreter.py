"""Cuts conda-forge's Python down to an interpreter that runs from any folder, in one layout for all platforms."""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

from release.notices import Component, texts_in
from release.tools import run

VERSION = "3.15"
STANDARD_LIBRARY = "lib/python"
SITE = "lib/site"
_EXTENSIONS = f"{STANDARD_LIBRARY}/lib-dynload"  # They look for their libraries two folders up.
_IS_WINDOWS = sys.platform == "win32"
_UNUSED_MODULES = (
    *("__pycache__", "site-packages", "lib-dynload", "config-*", "*conda*", "*.orig", "test", "ensurepip", "venv"),
    *("idlelib", "tkinter", "turtle*", "curses", "_pyrepl", "pydoc_data", "dbm", "wsgiref", "xmlrpc"),
)
# Without _hashlib, hashlib uses Python's own code, and the bundle needs no OpenSSL.
_UNUSED_EXTENSIONS = (
    *("_ssl*", "_hashlib*", "_tkinter*", "_curses*", "readline*", "_dbm*", "_gdbm*", "_uuid*", "_decimal*"),
    *("_codecs_*", "pyexpat*", "_elementtree*", "_test*", "*_test.*", "xx*", "_xx*", "_interp*", "*.pdb", "*.ico"),
)
_OF_THE_SYSTEM = ("libgcc", "libstdcxx", "ucrt")  # Node needs these as well.


class Interpreter:
    def __init__(self, prefix: Path) -> None:
        """Installs the whole of it in `prefix`."""
        channel = ("--override-channels", "--channel", "conda-forge")
        run("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, *channel, f"python={VERSION}")
        self._prefix = prefix
        self._packages = [json.loads(path.read_bytes()) for path in sorted(prefix.glob("conda-meta/*.json"))]
        self.program = prefix / ("python.exe" if _IS_WINDOWS else "bin/python")

    def copy_to(self, runtime: Path) -> list[Component]:
        """Also copies the shared libraries that it needs, and that the extensions already in `runtime` do."""
        modules = self._prefix / ("Lib" if _IS_WINDOWS else f"lib/python{VERSION}")
        extensions = self._prefix / "DLLs" if _IS_WINDOWS else modules / "lib-dynload"
        shutil.copytree(modules, runtime / STANDARD_LIBRARY, ignore=shutil.ignore_patterns(*_UNUSED_MODULES))
        shutil.copytree(extensions, runtime / _EXTENSIONS, ignore=shutil.ignore_patterns(*_UNUSED_EXTENSIONS))
        (runtime / "bin").mkdir()
        program = Path(shutil.copy(self.program, runtime / "bin"))
        # With this file, Python and its children import from these folders alone.
        (runtime / "bin/python._pth").write_text("".join(f"../{it}\n" for it in (STANDARD_LIBRARY, _EXTENSIONS, SITE)))
        binaries = [program, *runtime.rglob("*.so"), *runtime.rglob("*.pyd")]
        used = self._copy_libraries(binaries, runtime / ("bin" if _IS_WINDOWS else "lib"))
        if sys.platform == "linux":  # Elsewhere that would void a signature, or the symbols are in other files.
            run("strip", "--strip-unneeded", *binaries)
        return [_component(package) for package in self._packages if package["name"] in {"python", *used}]

    def _copy_libraries(self, binaries: list[Path], folder: Path) -> set[str]:
        """Adds them to `binaries`, and names their packages. A binary spells out the files that it needs."""
        available = {
            path: package["name"]
            for package in self._packages
            for path in (self._prefix / file for file in package["files"])
            if package["name"] not in _OF_THE_SYSTEM and self._is_library(path)
        }
        used = set()
        for binary in binaries:
            content = binary.read_bytes().lower()
            for path in [path for path in available if os.fsencode(path.name.lower()) + b"\0" in content]:
                used.add(available.pop(path))
                binaries.append(Path(shutil.copy(path, folder)))
        return used

    def _is_library(self, path: Path) -> bool:
        if _IS_WINDOWS:
            return path.suffix == ".dll"
        # Python is linked into its program, which only mentions the library.
        is_shared = ".so" in path.suffixes or path.suffix == ".dylib"
        return is_shared and path.parent == self._prefix / "lib" and not path.name.startswith("libpython")


def _component(package: dict[str, Any]) -> Component:
    texts = Path(package["extracted_package_dir"], "info/licenses").rglob("*")
    return Component(package["name"], package["version"], package["license"], texts_in(texts))
