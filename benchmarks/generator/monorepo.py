"""Fills a layout with legal imports, plants violations among them, and commits the result."""

from itertools import cycle
from pathlib import Path
from posixpath import basename, dirname
from random import Random
from typing import NamedTuple

from benchmarks import history
from benchmarks.generator.bodies import DECOY, body
from benchmarks.generator.layout import MAY_IMPORT, OUTSIDE_PACKAGES, Module, Package, lay_out, settings_files
from benchmarks.layers import Pair, relative_specifier

MIN_SIZE = 100

# Each way to write a violation: the statement, and whether it ends at the package's entry point.
_PLANTS = (
    ('import {{ {symbol} as planted }} from "{relative}";\n', False),
    ('import {{ {symbol} as planted }} from "{package}";\n', True),
    ('import {{ {symbol} as planted }} from "{package}/dist/{subpath}";\n', False),
    ('import type {{ {symbol}Shape as Planted }} from "{package}";\n', True),
    ('export {{ {symbol} as {own}Planted }} from "{relative}";\n', False),
    ('export const {own}Planted = () => import("{relative}");\n', False),
    ('export const {own}Planted = () => require("{package}");\n', True),
)


class Monorepo(NamedTuple):
    files: dict[str, str]
    planted: set[Pair]
    revised: list[list[str]]
    """The files that each commit after the first touches."""


def generate(size: int, seed: int) -> Monorepo:
    random = Random(seed)
    packages = lay_out(random, size)
    files = settings_files(packages)
    for package in packages:
        files[package.entry] = _barrel(list(package.folders))
        earlier: list[Module] = []
        for folder, modules in package.folders.items():
            files[f"{package.root}/src/{folder}/index.ts"] = _barrel([basename(module.subpath) for module in modules])
            for position, module in enumerate(modules):
                files[module.path] = _source(random, module, package, modules[:position], earlier)
            if len(modules) > 1 and random.random() < 0.1:
                _tie_cycle(files, *random.sample(modules, 2))
            earlier += modules
    planted = _plant(random, files, packages, max(2 * len(_PLANTS), size // 500))
    paths = [module.path for package in packages for module in package.modules]
    return Monorepo(files, planted, [random.sample(paths, 4) for _ in range(history.DEPTH)])


def store(monorepo: Monorepo, folder: Path) -> None:
    """Makes `folder` a bare repository whose last commit holds exactly the monorepo's files."""
    folder.mkdir(parents=True)
    history.git(folder, "init", "-q", "--bare", "-b", "main")
    drafts = {path: monorepo.files[path] + "// Draft.\n" for paths in monorepo.revised for path in paths}
    commits = [history.commit("Start", {**monorepo.files, **drafts})]
    commits += (history.commit("Revise", {path: monorepo.files[path] for path in paths}) for paths in monorepo.revised)
    history.store(folder, commits)


def _barrel(names: list[str]) -> str:
    return "".join(f'export * from "./{name}";\n' for name in names)


def _source(random: Random, module: Module, package: Package, siblings: list[Module], earlier: list[Module]) -> str:
    """Imports only what comes before it, so the only cycles are those that are tied on purpose."""

    def some(modules: list[Module], most: int) -> list[Module]:
        return random.sample(modules, min(len(modules), random.randint(0, most)))

    specifiers = {}
    for other in random.sample(package.dependencies, min(len(package.dependencies), random.randint(0, 2))):
        target = random.choice(other.modules)
        specifiers[target] = other.name if random.random() < 0.8 else f"{other.name}/dist/{target.subpath}"
    for target in some(earlier, 2):
        forms = (f"@/{target.subpath}", f"../{target.subpath}", f"../{dirname(target.subpath)}")
        specifiers[target] = random.choice(forms)
    specifiers |= {target: f"./{basename(target.subpath)}" for target in some(siblings, 3)}

    outside = random.sample((*OUTSIDE_PACKAGES, "node:path"), random.randint(0, 2))
    lines = [f'import * as library{number} from "{name}";\n' for number, name in enumerate(outside)]
    values, shapes = [], ["{ id: string }"]
    for target, specifier in specifiers.items():
        if random.random() < 0.2:
            lines.append(f'import type {{ {target.symbol}Shape }} from "{specifier}";\n')
            shapes.append(f"{target.symbol}Shape")
        else:
            lines.append(f'import {{ {target.symbol} }} from "{specifier}";\n')
            values.append(target.symbol)
    lines.append(f"\nexport type {module.symbol}Shape = {' & '.join(shapes)};\n")
    lines.append(f"export const {module.symbol} = () => [{', '.join(values)}];\n")
    lines.append(body(random, module.symbol, has_jsx=module.extension == ".tsx"))
    if earlier and random.random() < 0.04:
        lines.append(f'\nexport const {module.symbol}Lazy = () => import("../{random.choice(earlier).subpath}");\n')
    if random.random() < 0.02:
        lines.append(DECOY.replace("hint", f"{module.symbol}Hint"))
    return "".join(lines)


def _tie_cycle(files: dict[str, str], first: Module, second: Module) -> None:
    for module, other in ((first, second), (second, first)):
        files[module.path] = f'import * as partner from "./{basename(other.subpath)}";\n' + files[module.path]


def _plant(random: Random, files: dict[str, str], packages: list[Package], count: int) -> set[Pair]:
    planted = set()
    importers = random.sample([(package, module) for package in packages for module in package.modules], count)
    for (package, module), (template, ends_at_entry) in zip(importers, cycle(_PLANTS)):
        allowed = (package.layer, *MAY_IMPORT[package.layer])
        other = random.choice([other for other in packages if other.layer not in allowed])
        target = random.choice(other.modules)
        line = template.format(
            own=module.symbol,
            symbol=target.symbol,
            package=other.name,
            subpath=target.subpath,
            relative=relative_specifier(module.path, target.path),
        )
        files[module.path] = files[module.path] + line if "=>" in line else line + files[module.path]
        planted.add((module.path, other.entry if ends_at_entry else target.path))
    return planted
