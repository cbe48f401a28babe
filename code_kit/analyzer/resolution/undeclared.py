"""Bare specifiers that neither the importer's tsconfig nor a package.json explains."""

import re

from code_kit.analyzer.resolution.finder import Finder
from code_kit.analyzer.resolution.frameworks import FRAMEWORKS, NUXT, Framework
from code_kit.analyzer.resolution.local import Local
from code_kit.analyzer.resolution.packages import Packages, registry_name, split_name
from code_kit.analyzer.resolution.targets import BROKEN_ALIAS, UNKNOWN_ALIAS, Importer, Target
from code_kit.analyzer.resolution.tool_configs import ToolConfigs
from code_kit.analyzer.resolution.tsconfig import TsConfigs
from code_kit.documents import strings
from code_kit.paths import basename, join, parent


class Undeclared:
    def __init__(
        self, finder: Finder, packages: Packages, tsconfigs: TsConfigs, tools: ToolConfigs, local: Local
    ) -> None:
        self._finder = finder
        self._packages = packages
        self._tsconfigs = tsconfigs
        self._tools = tools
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
        if prefix == "#layers":
            return self._in_nuxt_layer(importer, *rest.partition("/")[::2])
        for framework in FRAMEWORKS:
            is_its_own = prefix in framework.aliases or prefix in framework.provides
            if not is_its_own or not (apps := self._apps(importer, framework)):
                continue
            if prefix in framework.provides:
                return Target("package", package=framework.package)
            if prefix.startswith("#"):  # These are the app's, also in a layer.
                apps.reverse()
            folders = [folder for app in apps for folder in self._folders(framework, app, prefix)]
            return self._in_folders(importer, folders, rest)
        return None

    def _apps(self, importer: Importer, framework: Framework) -> list[str]:
        """The folders around the importer that may be the top of the framework's app or layer, nearest first."""
        declaring = self._packages.declaring(importer.folder, framework.package)
        owners = [owner.folder for owner in (importer.package, declaring) if owner]
        project = [importer.nearest_tsconfig.folder] if importer.nearest_tsconfig else []
        folders = sorted({importer.folder, *project, *owners}, key=len, reverse=True)
        return [it for it in folders if self._config(framework, it)] or (owners if declaring else [])

    def _config(self, framework: Framework, app: str) -> str | None:
        return self._finder.file(join(app, framework.config)) or self._finder.other_file(join(app, framework.config))

    def _folders(self, framework: Framework, app: str, prefix: str) -> list[str]:
        moved = self._nuxt_values(app, ".srcDir") if framework is NUXT and prefix in ("~", "@") else []
        return [join(app, folder) for folder in moved or framework.aliases[prefix]]

    def _in_nuxt_layer(self, importer: Importer, name: str, rest: str) -> Target | None:
        """A layer in the `layers` folder has that folder's name. One that `extends` lists can give itself any."""
        apps = self._apps(importer, NUXT)
        extended = [join(app, layer) for app in apps for layer in self._nuxt_values(app, ".extends")]
        layers = [
            layer for layer in apps + extended if name in (basename(layer), *self._nuxt_values(layer, "$meta.name"))
        ]
        layers += (join(app, "layers/" + name) for app in reversed(apps))
        folders = [join(layer, folder) for layer in layers for folder in (".", "app")]
        return self._in_folders(importer, folders, rest) if folders else None

    def _nuxt_values(self, app: str, key: str) -> list[str]:
        config = self._config(NUXT, app)
        values = self._tools.values(config, (key,)) if config else []
        return [text for _, value in values for text in strings(value) if not text.startswith("<")]

    def _in_folders(self, importer: Importer, folders: list[str], rest: str) -> Target:
        paths = [join(folder, rest) for folder in folders]
        in_folders = (path for path in paths if self._finder.is_folder(parent(path)))
        return self._local.first(importer, paths) or self._local.missing(importer, next(in_folders, paths[0]))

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
        return Target("package", package=registry_name(request)[0])
    name = split_name(request)[0]
    return Target("package", package=name) if re.fullmatch(r"(?:@[\w.-]+/)?\w[\w.~-]*|[a-z][\w-]*:.*", name) else None
