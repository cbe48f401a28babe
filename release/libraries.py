"""Installs the wheel and its locked dependencies in a folder, without the parts that code-kit never loads."""

import re
import shutil
from importlib.metadata import Distribution, distributions
from pathlib import Path

from release.notices import Component, mit_licence, texts_in
from release.tools import run

GRAMMARS = ("bash", "tsx", "typescript")
# The language pack leaves out the licences of its grammars. Their own packages have them.
_GRAMMAR_PACKAGES = ("tree-sitter-bash==0.25.1", "tree-sitter-typescript==0.23.2")
_UNUSED = ("pip", "tzdata", "tree-sitter-c-sharp", "tree-sitter-embedded-template", "tree-sitter-yaml")


def install(site: Path, python: Path, target: str, work: Path) -> list[Component]:
    """`target` is uv's name for the oldest system that the wheels must run on."""

    def add(folder: Path, *requirements: str | Path) -> None:
        place = ("--target", folder, "--python", python, "--python-platform", target, "--link-mode", "copy")
        run("uv", "pip", "install", "--no-deps", "--no-build", "--no-compile-bytecode", *place, *requirements)

    locked = work / "requirements.txt"
    left_out = (f"--no-emit-package={name}" for name in _UNUSED)
    run("uv", "export", "--locked", "--no-dev", "--no-emit-project", *left_out, "--output-file", locked)
    add(site, "--require-hashes", "--requirements", locked)
    components = _components(site)
    run("uv", "build", "--wheel", "--out-dir", work)
    add(site, *work.glob("*.whl"))
    _prune(site)
    add(work / "grammars", *_GRAMMAR_PACKAGES)
    return components + _components(work / "grammars")


def _prune(site: Path) -> None:
    for folder in [site / "bin", *site.glob("networkx/**/tests")]:
        shutil.rmtree(folder)
    grammars = site.glob("tree_sitter_language_pack/bindings/*.*")
    unused = [path for path in grammars if path.name.partition(".")[0] not in GRAMMARS]
    # Of each .dist-info the name stays, since the identity of the index is made from those.
    for pattern in (".lock", "**/*.pyi", "*-info/RECORD", "*-info/direct_url.json", "*-info/uv_*.json"):
        unused += site.glob(pattern)
    for path in unused:
        path.unlink()


def _components(site: Path) -> list[Component]:
    return list(map(_component, distributions(path=[str(site)])))


def _component(package: Distribution) -> Component:
    def field(*keys: str) -> str:
        values = (value for key in keys for value in package.metadata.get_all(key) or ())
        return str(next(values, "see below")).strip().partition("\n")[0]

    files = (file for file in package.files or () if re.search(r"(?i)-info/.*(licen[cs]e|copying|notice)", str(file)))
    texts = texts_in(Path(str(file.locate())) for file in files)
    licence = field("License-Expression", "License")
    if not texts and licence == "MIT":
        texts = [mit_licence(field("Author", "Author-email"))]
    return Component(package.name, package.version, licence, texts)
