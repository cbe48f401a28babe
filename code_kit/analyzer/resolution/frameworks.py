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


_NUXT_SOURCE = ("app", ".", "src")
FRAMEWORKS = (
    Framework("@sveltejs/kit", "svelte.config", {"$lib": ("src/lib",)}, ("$app", "$env", "$service-worker")),
    Framework(
        "nuxt",
        "nuxt.config",
        {
            "~": _NUXT_SOURCE,
            "@": _NUXT_SOURCE,
            "~~": (".",),
            "@@": (".",),
            "#shared": ("shared",),
            "#server": ("server",),
        },
        ("#app", "#imports", "#components", "#build", "#head", "#vue-router"),
    ),
    Framework("@docusaurus/core", "docusaurus.config", {"@site": (".",)}, ("@generated", "@theme", "@theme-original")),
)
