"""Which files hold imports."""

SCRIPTS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs")
COMPONENTS = (".vue", ".svelte", ".astro", ".mdx")
SOURCES = SCRIPTS + COMPONENTS
DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")


MAX_PARSE_SECONDS = 20


def dialect_of(path: str) -> str:
    """How a source file is read: `ts`, `tsx`, `js`, `dts`, or a component format such as `vue`."""
    if path.endswith(DECLARATIONS):
        return "dts"
    if path.endswith(JAVASCRIPT):
        return "js"
    extension = path[path.rfind(".") + 1 :]
    return "ts" if extension in ("mts", "cts") else extension
