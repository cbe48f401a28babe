"""The stock aliases of frameworks whose tsconfig is generated, and so missing from a fresh clone."""

from typing import NamedTuple


class Framework(NamedTuple):
    package: str
    config: str
    """The file, less its extension, that marks an app's folder."""
    aliases: dict[str, tuple[str, ...]]
    """Each alias with the folders that it may stand for, relative to the app."""
    provides: tuple[str, ...]
    """The prefixes of the modules that the framework itself generates."""
    generated: str = ""
    """The folder in which it generates the tsconfig that holds these aliases."""


_NUXT_SOURCE = ("app", ".", "src")
_ROOT_ALIASES: dict[str, tuple[str, ...]] = {"~~": (".",), "@@": (".",)}
NUXT = Framework(
    "nuxt",
    "nuxt.config",
    {"~": _NUXT_SOURCE, "@": _NUXT_SOURCE, **_ROOT_ALIASES, "#shared": ("shared",), "#server": ("server",)},
    ("#app", "#imports", "#components", "#build", "#head", "#vue-router"),
    ".nuxt",
)
_SOURCE_ALIASES = {"~": (".", "src", "server"), "@": (".", "src", "server"), **_ROOT_ALIASES}
_QUASAR_FOLDERS = ("components", "layouts", "pages", "assets", "boot", "stores")
FRAMEWORKS = (
    Framework(
        "@sveltejs/kit", "svelte.config", {"$lib": ("src/lib",)}, ("$app", "$env", "$service-worker"), ".svelte-kit"
    ),
    NUXT,
    Framework("@docusaurus/core", "docusaurus.config", {"@site": (".",)}, ("@generated", "@theme", "@theme-original")),
    Framework("wxt", "wxt.config", _SOURCE_ALIASES, ("#imports",), ".wxt"),
    Framework("nitropack", "nitro.config", _SOURCE_ALIASES, ("#imports",), ".nitro"),
    Framework("umi", ".umirc", {"@": ("src",)}, ("@@",), ".umi"),
    Framework("@umijs/max", ".umirc", {"@": ("src",)}, ("@@",), ".umi"),
    Framework(
        "quasar",
        "quasar.config",
        {"src": ("src",), "app": (".",), **{name: ("src/" + name,) for name in _QUASAR_FOLDERS}},
        ("#q-app",),
        ".quasar",
    ),
    Framework("@vue/cli-service", "vue.config", {"@": ("src",)}, ()),
)


def is_generated(tsconfig: str) -> bool:
    """Whether a framework writes the config at this path, so that it is no fault if it is missing."""
    return any(framework.generated in tsconfig.split("/") for framework in FRAMEWORKS if framework.generated)
