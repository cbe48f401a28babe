"""Which files hold imports."""

SCRIPTS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs")
COMPONENTS = (".vue", ".svelte", ".astro", ".mdx", ".gts", ".gjs")
SOURCES = SCRIPTS + COMPONENTS
DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")
STYLESHEETS = (".css", ".scss", ".sass", ".less")
"""They are read for their imports, but are not counted as source files."""
WITH_IMPORTS = SOURCES + STYLESHEETS

SCRIPT_DIALECTS = ("ts", "tsx", "js", "dts")
STYLE_DIALECTS = ("css", "scss", "sass", "less")

MAX_PARSE_SECONDS = 20


def dialect_of(path: str) -> str:
    """How a file is read: one of the dialects above, or a component format such as `vue`."""
    if path.endswith(DECLARATIONS):
        return "dts"
    if path.endswith(JAVASCRIPT):
        return "js"
    extension = path[path.rfind(".") + 1 :]
    return "ts" if extension in ("mts", "cts") else extension
