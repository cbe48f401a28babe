"""When the target of an import runs."""

EAGER = "eager"
"""When the importer does."""
LAZY = "lazy"
"""Only later or elsewhere: `import()`, a `require()` inside a function, a worker."""
NEVER = "never"

# The syntax of a TypeScript statement leaves two more. No answer shows them.
IF_USED = "if used"
"""Eager, unless the compiler drops the statement because the file uses its names only as types."""
IF_KEPT = "if kept"
"""As in `import { type A }`: never, unless the tsconfig says to keep such a statement."""

USE_CLIENT, USE_SERVER = "use client", "use server"


def passes_client(directive: str, has_passed: bool) -> bool | None:
    """Whether a chain that goes on from a file with this directive has passed a `use client` file by then.

    None if it ends there: client code gets only a stub of a `use server` file.
    """
    return None if has_passed and directive == USE_SERVER else has_passed or directive == USE_CLIENT
