"""The other files that an import may stand for: declarations, platform files and replacements for the browser."""

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.packages import Package
from code_kit.analyzer.resolution.targets import Importer, Target
from code_kit.paths import join

PLATFORMS = (".native", ".ios", ".android", ".web")
_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")


def with_variants(finder: Finder, importer: Importer, target: Target, request: str) -> Target:
    """The target with its `also` complete and, if the import loads, with the file that runs as its path."""
    path = target.path or ""
    files = [path, *target.also]
    if path.endswith(DECLARATIONS):
        if not request.endswith(DECLARATIONS) and importer.loads:
            files += filter(None, [finder.implementation(path)])
    elif not path.endswith(_TYPESCRIPT):
        files += filter(None, [finder.declaration(path)])
    if importer.is_native:
        files += _platform_files(finder, path, request)
    if importer.package and importer.package.browser:
        files += browser_files(finder, importer.package, files)
    if len(files) == 1:
        return target
    if importer.loads:
        path = next((file for file in files if not file.endswith(DECLARATIONS)), path)
    return target._replace(path=path, also=tuple(file for file in dict.fromkeys(files) if file != path))


def browser_files(finder: Finder, package: Package, replaced: list[str]) -> list[str]:
    """What the table in a package's `browser` field puts in the place of any of these files."""
    return [
        found
        for name, replacement in package.browser.items()
        if finder.module(join(package.folder, name)) in replaced
        and (found := finder.module(join(package.folder, replacement)))
    ]


def _platform_files(finder: Finder, path: str, request: str) -> list[str]:
    stem = path.removesuffix(".d.ts") if path.endswith(".d.ts") else path.rpartition(".")[0]
    if request.endswith(PLATFORMS) or not path.endswith((".ts", ".tsx", ".js", ".jsx")):
        return []
    if stem.endswith(PLATFORMS):
        stem = stem.rpartition(".")[0]
    found = (finder.first(stem + platform, (".ts", ".tsx", ".js", ".jsx")) for platform in ("", *PLATFORMS))
    return list(filter(None, found))
