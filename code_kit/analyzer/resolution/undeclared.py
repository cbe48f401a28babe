"""Bare specifiers that neither the importer's tsconfig nor a package.json explains."""

import re

from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.frameworks import FRAMEWORKS
from code_kit.analyzer.resolution.local import Local
from code_kit.analyzer.resolution.packages import Packages, split_name
from code_kit.analyzer.resolution.targets import BROKEN_ALIAS, UNKNOWN_ALIAS, Importer, Target
from code_kit.analyzer.resolution.tsconfig import TsConfigs
from code_kit.paths import join, parent


class Undeclared:
    def __init__(self, finder: Finder, packages: Packages, tsconfigs: TsConfigs, local: Local) -> None:
        self._finder = finder
        self._packages = packages
        self._tsconfigs = tsconfigs
        self._local = local

    def resolve(self, importer: Importer, request: str) -> Target:
        target = self._stock_alias(importer, request) or _package(request) or self._nearby_alias(importer, request)
        if target and target.state == "package" and self._reads_like_a_path(importer, request):
            return target._replace(reason=UNKNOWN_ALIAS)
        if not target and request.startswith("/") and importer.package:  # A bundler's root is its package.
            paths = [join(importer.package.folder, folder + request) for folder in (".", "public")]
            target = self._local.first(importer, paths)
        return target or Target("unresolved", reason=UNKNOWN_ALIAS)

    def _reads_like_a_path(self, importer: Importer, request: str) -> bool:
        """Whether `components/button` or `@components/button` is a file here, as it is under a bundler's alias."""
        root = importer.package.folder if importer.package else ""
        paths = (join(root, folder + request.removeprefix("@")) for folder in ("src/", ""))
        return "/" in request.rstrip("/") and any(map(self._finder.module, paths))

    def _stock_alias(self, importer: Importer, request: str) -> Target | None:
        prefix, _, rest = request.partition("/")
        for framework in FRAMEWORKS:
            if prefix not in framework.aliases and prefix not in framework.provides:
                continue
            app = self._packages.declaring(importer.folder, framework.package)
            owners = (importer.nearest_tsconfig, importer.package, app)
            roots = [owner.folder for owner in owners if owner]
            configured = [root for root in roots if self._finder.module(join(root, framework.config))]
            if not app and not configured:
                continue
            if prefix in framework.provides:
                return Target("package", package=framework.package)
            roots = configured or [owner.folder for owner in owners[1:] if owner]
            paths = [join(root, join(folder, rest)) for root in roots for folder in framework.aliases[prefix]]
            in_folders = (path for path in paths if self._finder.is_folder(parent(path)))
            return self._local.first(importer, paths) or self._local.missing(importer, next(in_folders, paths[0]))
        return None

    def _nearby_alias(self, importer: Importer, request: str) -> Target | None:
        """Tests, scripts and components are often left out of the project whose aliases they use."""
        projects = self._tsconfigs.projects_at(importer.nearest_tsconfig.folder) if importer.nearest_tsconfig else []
        for project in projects[:1] if importer.tsconfig in projects[1:] else projects:
            paths, is_alias = project.lookup(request)
            if is_alias:
                return self._local.first(importer, paths) or self._local.missing(importer, paths[0], BROKEN_ALIAS)
        return None


def _package(request: str) -> Target | None:
    """None if no package could have such a name."""
    if request.startswith(("npm:", "jsr:")):
        name = split_name(request[4:].lstrip("/"))[0]
        return Target("package", package=name[:1] + name[1:].partition("@")[0])
    name = split_name(request)[0]
    return Target("package", package=name) if re.fullmatch(r"(?:@[\w.-]+/)?\w[\w.~-]*|[a-z][\w-]*:.*", name) else None
