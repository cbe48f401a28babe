"""Makes up a write that the rules must refuse. It is only ever proposed."""

from posixpath import relpath
from typing import NamedTuple

from code_kit.analyzer.languages import DECLARATIONS, SCRIPTS
from code_kit.index.snapshots.listing import Listing
from code_kit.index.workspace import Workspace
from code_kit.paths import parent
from code_kit.rules.checks.edit import precheck
from code_kit.rules.checks.proposal import Change
from code_kit.rules.config.model import Config

_MAX_TRIES = 40


class SampleWrite(NamedTuple):
    path: str
    specifier: str

    @property
    def content(self) -> str:
        return _importing([self.specifier])


def make_sample_write(workspace: Workspace, config: Config) -> SampleWrite | None:
    """Lets one file of each kind import all the others, and takes the first import that the judge refuses."""
    samples = _samples(workspace.tree, config)
    denied = [name for kind in config.kinds for name in kind.forbidden_samples()]
    for path in [path for path in samples if config.covers(path)][:_MAX_TRIES]:
        specifiers = [f"./{relpath(target, parent(path) or '.')}".replace("./../", "../", 1) for target in samples]
        change = Change(None, _importing([*specifiers, *denied]).encode())
        for violation in workspace.ask(precheck, config, {path: change}).violations:
            if violation.blocks:
                return SampleWrite(path, violation.specifier)
    return None


def _samples(snapshot: Listing, config: Config) -> list[str]:
    """The first and the last file for each combination of rules."""
    first: dict[object, str] = {}
    last: dict[object, str] = {}
    for listed in filter(snapshot.is_source, snapshot.paths):
        path = snapshot.project.from_root(listed)
        if path.endswith(SCRIPTS) and not path.endswith(DECLARATIONS) and path.isprintable() and '"' not in path:
            roles = (config.layer_of(path), config.ignore(path), *(kind.role_of(path) for kind in config.kinds))
            first.setdefault(roles, path)
            last[roles] = path
    return list(dict.fromkeys([*first.values(), *last.values()]))


def _importing(specifiers: list[str]) -> str:
    return "".join(f'import "{specifier}";\n' for specifier in specifiers)
