"""Makes up a write that the rules must refuse. It is only ever proposed."""

from posixpath import relpath
from typing import NamedTuple

from code_kit.analyzer.languages import DECLARATIONS, SCRIPTS
from code_kit.index.snapshots.listing import Listing
from code_kit.paths import parent, upwards
from code_kit.rules.checks.edit import precheck
from code_kit.rules.checks.proposal import Change
from code_kit.rules.config.model import Config

_UNDECLARED = "code-kit-doctor-sample"
_MAX_TRIES = 40


class SampleWrite(NamedTuple):
    path: str
    specifier: str

    @property
    def content(self) -> str:
        return _importing([self.specifier])


def make_sample_write(snapshot: Listing, config: Config) -> SampleWrite | None:
    """Lets one file of each kind import all the others, and takes the first import that the judge refuses."""
    project = snapshot.project
    samples = _samples(snapshot, config)
    denied = [name.replace("*", "sample") for layer in config.layers.values() for name in layer.deny_packages.patterns]
    for path in [path for path in samples if config.covers(path)][:_MAX_TRIES]:
        specifiers = [f"./{relpath(target, parent(path) or '.')}".replace("./../", "../", 1) for target in samples]
        change = Change(None, _importing([*specifiers, *denied, _UNDECLARED]).encode())
        for violation in precheck(project, config, {path: change}).violations:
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
            in_modules = (any(map(rule.paths, upwards(parent(path)))) for rule in config.modules)
            scopes = (bool(rule and rule.covers(path)) for rule in (config.cycles, config.undeclared))
            kind = (config.layer_of(path), config.ignore(path), *in_modules, *scopes)
            first.setdefault(kind, path)
            last[kind] = path
    return list(dict.fromkeys([*first.values(), *last.values()]))


def _importing(specifiers: list[str]) -> str:
    return "".join(f'import "{specifier}";\n' for specifier in specifiers)
