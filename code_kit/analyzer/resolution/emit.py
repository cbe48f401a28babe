"""What a tsconfig says about the import statements that the compiler keeps."""

from typing import Any, NamedTuple

from code_kit.documents import field

# Bases that set `verbatimModuleSyntax`, and that a fresh clone lacks since they are installed or generated.
_VERBATIM_BASES = (
    *(".svelte-kit/tsconfig", ".nuxt/tsconfig", "astro/tsconfigs/", "@vue/tsconfig", "@ember/app-tsconfig"),
    *("@tsconfig/svelte", "@tsconfig/bun", "@tsconfig/ember"),
)


class Emit(NamedTuple):
    keeps_unused: bool = False
    """Whether a statement stays although its names are used only as types."""
    keeps_inline_types: bool = False
    """Whether `import { type A }` stays."""
    has_metadata: bool = False
    """Whether the types of what is decorated become values."""
    jsx_factories: tuple[str, ...] = ("React",)
    """The names that JSX may be turned into calls of."""


def emit_of(options: dict[str, Any]) -> Emit:
    is_verbatim = options.get("verbatimModuleSyntax") is True
    keeps_all = is_verbatim or field(options, "importsNotUsedAsValues", str).lower() in ("preserve", "error")
    factories = (field(options, key, str) for key in ("jsxFactory", "jsxFragmentFactory", "reactNamespace"))
    return Emit(
        keeps_all or options.get("preserveValueImports") is True,
        keeps_all,
        options.get("emitDecoratorMetadata") is True,
        ("React", *(factory.partition(".")[0] for factory in factories)),
    )


def is_verbatim_base(specifier: str) -> bool:
    return any(base in specifier for base in _VERBATIM_BASES)
