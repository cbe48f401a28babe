"""The modules that a runtime, a host or a framework supplies, so that no package.json lists them."""

from code_kit.analyzer.resolution.frameworks import FRAMEWORKS
from code_kit.analyzer.resolution.packages import Package
from code_kit.analyzer.resolution.resolver import Resolver

# Each host gives its module to the code that it runs. npm has no such package, or only a stub or types.
_BY_A_HOST = frozenset(("bun", "vscode", "k6", "meteor", "pnpapi", "atom", "__STATIC_CONTENT_MANIFEST"))
_DOCUSAURUS_CLIENT = (
    "BrowserOnly ComponentCreator constants ErrorBoundary ExecutionEnvironment Head Interpolate isInternalUrl Link "
    "Noop renderRoutes router Translate useBaseUrl useBrokenLinks useDocusaurusContext useGlobalData useIsBrowser "
    "useIsomorphicLayoutEffect useRouteContext"
)
_BY_A_PACKAGE = {
    "@docusaurus/core": (*(f"@docusaurus/{name}" for name in _DOCUSAURUS_CLIENT.split()), "@theme-init"),
    "next": ("server-only", "client-only"),
    "vitepress": ("@theme", "@siteData", "@localSearchIndex"),
    "gatsby": ("@reach/router",),
    "electron": ("original-fs",),
    "ember-source": (
        *("ember", "rsvp", "@glimmer/tracking", "@ember/application", "@ember/array", "@ember/component"),
        *("@ember/controller", "@ember/debug", "@ember/destroyable", "@ember/engine", "@ember/helper"),
        *("@ember/modifier", "@ember/object", "@ember/owner", "@ember/routing", "@ember/runloop", "@ember/service"),
        *("@ember/template", "@ember/template-compilation", "@ember/test", "@ember/utils"),
    ),
}


def is_supplied(resolver: Resolver, source: str, specifier: str, name: str) -> bool:
    """`name` is that of the package which the specifier resolved to."""
    if specifier.startswith(("npm:", "jsr:")) or name in _BY_A_HOST:
        return True
    importer = resolver.importer(source)
    if any(specifier.partition("/")[0] in it.provides and name == it.package for it in FRAMEWORKS):
        return True
    if any(_supplies(package, name) for package in resolver.packages.around(importer.folder)):
        return True
    import_maps = (alias for alias in resolver.tools.of(importer.widened()) if alias.tool.syntax == "import map")
    return any(alias.destination(specifier) for alias in import_maps) or _is_deno_member(
        resolver, importer.folder, name
    )


def _supplies(package: Package, name: str) -> bool:
    modules = (
        module for supplier, names in _BY_A_PACKAGE.items() if supplier in package.dependencies for module in names
    )
    return any(f"{name}/".startswith(module + "/") for module in modules)


def _is_deno_member(resolver: Resolver, folder: str, name: str) -> bool:
    """In a Deno workspace, members import each other without declaring it."""
    owner = resolver.packages.nearest(folder)
    return bool(owner and not owner.path.endswith("package.json") and resolver.packages.sibling(folder, name))
