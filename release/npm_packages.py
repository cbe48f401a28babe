"""The npm packages: `code-kit`, which only starts the program, and one for each platform, which holds it."""

import argparse
import gzip
import json
import platform
import re
import shutil
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from code_kit import __version__
from release import libraries
from release.interpreter import SITE, STANDARD_LIBRARY, Interpreter
from release.notices import notices
from release.tools import ROOT, run

# Node's name for each, and uv's. Node itself needs glibc 2.28.
PLATFORMS = {
    "linux-x64": "x86_64-manylinux_2_28",
    "linux-arm64": "aarch64-manylinux_2_28",
    "darwin-x64": "x86_64-apple-darwin",
    "darwin-arm64": "aarch64-apple-darwin",
    "win32-x64": "x86_64-pc-windows-msvc",
}
_CPUS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}
_FILES = ROOT / "release/npm"
_FIXED_TIME = 499162500  # The one that npm gives every file.
_FINE_PRINT = """\
A platform's package holds conda-forge's Python, the wheel with its locked dependencies, three grammars, and their
licences: 22 MB packed and 62 MB installed. On Linux it needs glibc 2.28. It ignores any installed Python and the
PYTHON* variables, which the config's commands still get. With --scope, the main package names the platforms' packages
as optional dependencies. Install it as code-kit@npm:@acme/code-kit, since hooks look for the folder code-kit.
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="release/build-npm", description="Write this platform's npm tarballs.", epilog=_FINE_PRINT
    )
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the folder for them (default: dist)")
    parser.add_argument("--scope", default="", help="an npm scope that you own, such as @acme, to publish them under")
    options = parser.parse_args()
    machine = platform.machine().lower()
    system = f"{sys.platform}-{_CPUS.get(machine, machine)}"
    if system not in PLATFORMS:
        parser.error(f"there is no package for {system}, only for {', '.join(PLATFORMS)}")
    if not re.fullmatch(r"(@[a-z0-9][a-z0-9._-]*)?", options.scope):
        parser.error("--scope takes an @ and a name in lower case, such as @acme")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder).resolve()
        for package in (main_package(work, options.scope), _platform_package(work, options.scope, system)):
            tarball = pack(package, options.out)
            print(f"{tarball} ({tarball.stat().st_size / 1e6:.1f} MB)")


def main_package(work: Path, scope: str) -> Path:
    package = work / "main"
    shutil.copytree(_FILES / "bin", package / "bin")
    shutil.copy(ROOT / "README.md", package)
    fields: dict[str, Any] = {"bin": {"code-kit": "bin/launch.js"}, "engines": {"node": ">=26"}}
    # A name outside a scope may be someone else's, so then no package manager is sent to look for one.
    if scope:
        names = (f"code-kit-{system}" for system in PLATFORMS)
        fields["optionalDependencies"] = {name: f"npm:{scope}/{name}@{__version__}" for name in names}
    _describe(package, scope, "code-kit", fields)
    return package


def _platform_package(work: Path, scope: str, system: str) -> Path:
    package = work / "platform"
    interpreter = Interpreter(work / "python")
    components = libraries.install(package / SITE, interpreter.program, PLATFORMS[system], work)
    components += interpreter.copy_to(package)
    _compile(package, interpreter.program)
    shutil.copy(_FILES / "start.py", package)
    (package / "THIRD-PARTY-LICENSES.txt").write_text(notices(components), "utf-8")
    os_name, cpu = system.split("-")
    fields = {"os": [os_name], "cpu": [cpu], "preferUnplugged": True}
    if os_name == "linux":
        fields["libc"] = ["glibc"]
    _describe(package, scope, f"code-kit-{system}", fields)
    run(package / "bin" / interpreter.program.name, "-I", "-B", package / "start.py", "--help")
    return package


def _compile(package: Path, python: Path) -> None:
    """Bytecode that is never compared with its source, as installing changes file times. Only our source stays."""
    compile_all = ("-I", "-m", "compileall", "-qf", "-j0", "--invalidation-mode=unchecked-hash", "-s", package)
    ours = package / SITE / "code_kit"
    run(python, *compile_all, ours)
    run(python, *compile_all, "-b", "-x", r"site[/\\]code_kit[/\\]", package / STANDARD_LIBRARY, package / SITE)
    for source in [path for path in package.rglob("*.py") if not path.is_relative_to(ours)]:
        source.unlink()


def _describe(package: Path, scope: str, name: str, fields: dict[str, Any]) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    manifest = {
        "name": f"{scope}/{name}" if scope else name,
        "version": __version__,
        "description": project["description"],
        "license": project["license"],
        "private": not scope,
    }
    (package / "package.json").write_text(json.dumps(manifest | fields, indent=2) + "\n", newline="\n")
    shutil.copy(ROOT / "LICENSE", package)


def pack(package: Path, out: Path) -> Path:
    """Like `npm pack`, but the files in bin/ are executable even if they were checked out on Windows."""
    name = json.loads((package / "package.json").read_bytes())["name"].lstrip("@").replace("/", "-")
    out.mkdir(parents=True, exist_ok=True)
    tarball = out / f"{name}-{__version__}.tgz"
    with gzip.GzipFile(tarball, "wb", 6, mtime=0) as compressed, tarfile.open(mode="w", fileobj=compressed) as archive:
        for path in sorted(filter(Path.is_file, package.rglob("*"))):
            entry = tarfile.TarInfo(f"package/{path.relative_to(package).as_posix()}")
            entry.size, entry.mtime = path.stat().st_size, _FIXED_TIME
            entry.mode = 0o755 if path.parent == package / "bin" else 0o644
            with path.open("rb") as file:
                archive.addfile(entry, file)
    return tarball
