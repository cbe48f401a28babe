"""Where a repository comes from: a user's checkout, which is only read, or the generator."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import NamedTuple

from benchmarks import SetupError
from benchmarks.generator import monorepo
from benchmarks.history import git
from benchmarks.layers import Pair
from code_kit.index.project import CONFIG_PATH

_HERE = Path(__file__).parent


class Source(NamedTuple):
    name: str
    folder: Path
    commit: str
    config: str
    planted: set[Pair] | None = None


def checkout(argument: str) -> Source:
    """Reads `PATH` or `PATH=CONFIG`. Without a config: the checkout's own, else the one kept here under its name."""
    path, _, named = argument.partition("=")
    folder = Path(path).expanduser().resolve()
    if not (folder / ".git").exists():
        raise SetupError(f"{path} is not the top of a git checkout.")
    candidates = [Path(named)] if named else [folder / CONFIG_PATH, _HERE / "configs" / f"{folder.name}.json"]
    config = next(filter(Path.is_file, candidates), None)
    if not config:
        raise SetupError(f"{candidates[0]} does not exist. Name a config with {path}=CONFIG.")
    text = config.read_text("utf-8")
    try:
        json.loads(text)
    except ValueError as error:
        raise SetupError(f"{config} is not valid JSON: {error}") from error
    return Source(folder.name, folder, git(folder, "rev-parse", "HEAD"), text)


def generated(size: int, seed: int, work: Path) -> Source:
    """Generates the repository unless the work folder holds one from this seed and this generator."""
    name = f"generated-{size}"
    folder = work / "generated" / f"{name}.git"
    code = b"".join(path.read_bytes() for path in sorted((_HERE / "generator").glob("*.py")))
    record = folder / f"planted-{seed}-{hashlib.sha256(code).hexdigest()[:12]}.json"
    if not record.exists():
        shutil.rmtree(folder, ignore_errors=True)
        made = monorepo.generate(size, seed)
        monorepo.store(made, folder)
        record.write_text(json.dumps(sorted(made.planted)))
    planted = {(importer, target) for importer, target in json.loads(record.read_text())}
    return Source(name, folder, git(folder, "rev-parse", "HEAD"), git(folder, "show", f"HEAD:{CONFIG_PATH}"), planted)
