"""Tells one build of code-kit from another, so that none trusts what other code has cached."""

import os
import sys
import zlib
from functools import cache
from importlib.machinery import PathFinder

import code_kit

PACKAGE = code_kit.__path__[0]
_LIBRARIES = ("tree_sitter", "tree_sitter_language_pack", "rapidjson", "yaml", "nodesemver", "regress")
_DISTRIBUTIONS = ("tree_sitter", "python_rapidjson", "pyyaml", "node_semver", "regress")

extensions: list[str] = []
"""The files of code outside the package that has registered itself, such as a kind of rule."""

Stamp = tuple[int, int, int]


def checksum() -> str:
    """Goes by content, so that it survives a reinstall. It covers all code but the commands, which cache nothing."""
    paths = _code_files()
    # In an archive or a frozen program there is no code to read, and its one file stands for all.
    is_bundled = not any(path.endswith((".py", ".pyc")) for path in paths)
    bundle = [stamp(PACKAGE), stamp(sys.executable)] if is_bundled else []
    value = zlib.crc32(ascii((sys.implementation.cache_tag, _library_versions(), bundle)).encode())
    for path in paths + extensions:
        with open(path, "rb", buffering=0) as file:
            value = zlib.crc32(file.read(), value)
    return f"{code_kit.__version__}-{value:08x}"


def checksum_reads() -> list[str]:
    """While none of these files and folders changes, nor the search path, the checksum is the same."""
    return [*_code_files(), *filter(None, sys.path)]


def loaded_code() -> list[str]:
    """The files of the code that has run so far: each module of ours, and the first of each library."""
    names = (name for name in list(sys.modules) if name.startswith("code_kit") or "." not in name)
    modules = (sys.modules[name] for name in names if name not in sys.stdlib_module_names and name != "__main__")
    return [sys.executable, *extensions, *filter(None, (getattr(module, "__file__", None) for module in modules))]


@cache
def stamp(path: str) -> Stamp | None:
    """Changes when the file does. For a path inside an archive, it is the archive's."""
    try:
        info = os.stat(path)
    except OSError as error:
        return stamp(os.path.dirname(path)) if isinstance(error, NotADirectoryError) else None
    return info.st_size, info.st_mtime_ns, info.st_ctime_ns


def _code_files() -> list[str]:
    paths: list[str] = []
    for folder, inner, names in os.walk(PACKAGE):
        inner[:] = sorted(set(inner) - {"__pycache__", "cli"})
        paths += (f"{folder}/{name}" for name in sorted(names))
    return paths


def _library_versions() -> list[str]:
    """The names of their metadata folders hold them. importlib.metadata takes longer to import than a warm run."""
    origins = (spec.origin for spec in map(PathFinder.find_spec, _LIBRARIES) if spec and spec.origin)
    sites = {os.path.dirname(origin.rpartition("__init__")[0].rstrip("/\\") or origin) for origin in origins}
    names = (name for site in filter(os.path.isdir, sites) for name in os.listdir(site))
    return sorted(name for name in names if name.endswith("-info") and name.lower().startswith(_DISTRIBUTIONS))
