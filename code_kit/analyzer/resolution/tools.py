"""The tools whose configs declare aliases: which files those are, and where in them the aliases stand."""

from typing import NamedTuple

from code_kit.paths import basename

CONFIG_EXTENSIONS = (".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".json")


class Tool(NamedTuple):
    configs: tuple[str, ...]
    """The names that the tool looks for. One that ends in `.config` takes any of CONFIG_EXTENSIONS."""
    aliases: tuple[str, ...]
    """The keys that hold aliases, each after the key of the object around it, if that has one."""
    roots: tuple[str, ...] = ()
    """The keys that list the folders in which any bare specifier is looked up."""
    syntax: str = "prefix"
    """How a name matches: as a `prefix` of the specifier, as a `regex`, or as in an `import map`."""
    root_key: str = ""
    """The key that moves the folder which paths start from."""
    manifest_key: str = ""
    """The key of package.json that can hold the same config."""
    has_bare_paths: bool = False
    """Whether a target such as `src/lib` is a path. Otherwise it is a package."""
    is_for_tests: bool = False
    """Such aliases often swap a module for a mock, so they count only for a specifier that nothing else explains."""
    covers_members: bool = False
    """Whether the aliases also hold in the packages below the config's own."""


_BUNDLERS = ("vite", "electron.vite", "astro", "webpack", "rspack", "rsbuild", "vue", "craco", "next")
TOOLS = (
    Tool(
        tuple(name + ".config" for name in _BUNDLERS),
        ("resolve.alias", "webpack.alias", "source.alias", "turbopack.resolveAlias"),
        roots=("resolve.modules",),
    ),
    Tool(("svelte.config",), ("kit.alias",), has_bare_paths=True),
    Tool(("nuxt.config",), (".alias", "resolve.alias")),
    Tool(("babel.config",), (".alias",), roots=(".root",), covers_members=True),
    Tool((".babelrc", ".babelrc.json", ".babelrc.js", ".babelrc.cjs"), (".alias",), (".root",), manifest_key="babel"),
    Tool(("deno.json", "deno.jsonc", "import_map.json"), (".imports",), syntax="import map", covers_members=True),
    Tool(("vitest.config", "vite.config"), ("test.alias",), is_for_tests=True, covers_members=True),
    Tool(("vitest.config",), ("resolve.alias",), is_for_tests=True, covers_members=True),
    Tool(
        ("jest.config",),
        ("jest.moduleNameMapper",),
        roots=("jest.modulePaths", "jest.moduleDirectories"),
        syntax="regex",
        root_key="jest.rootDir",
        manifest_key="jest",
        is_for_tests=True,
        covers_members=True,
    ),
)
_NAMES = {name for tool in TOOLS for name in tool.configs}
CONFIG_PREFIXES = tuple({name.removesuffix("config") for name in _NAMES})


def file_names(tool: Tool) -> list[str]:
    endings = {name: CONFIG_EXTENSIONS if name.endswith(".config") else ("",) for name in tool.configs}
    return [name + ending for name in tool.configs for ending in endings[name]]


def is_config_of(tool: Tool, path: str) -> bool:
    """True also of a name such as `webpack.prod.js`, which a script or another config has to point to."""
    return is_tool_config(path) and basename(path).startswith(tuple(it.removesuffix("config") for it in tool.configs))


def is_tool_config(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.startswith(CONFIG_PREFIXES) and (
        name in _NAMES or (name.count(".") > 1 and name.endswith(CONFIG_EXTENSIONS))
    )
