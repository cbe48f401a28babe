"""The names of the files that say what is installed."""

from collections.abc import Iterable

from code_kit.paths import basename

_NODE = "package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb"
_PYTHON = "pyproject.toml uv.lock poetry.lock Pipfile Pipfile.lock"
DEPENDENCY_FILES = frozenset(f"{_NODE} {_PYTHON} Cargo.toml Cargo.lock go.mod go.sum Gemfile Gemfile.lock".split())
"""What a package manager rewrites when it adds a package."""
INSTALL_FILES = frozenset(f"{_NODE} pnpm-workspace.yaml deno.lock lerna.json rush.json".split())
"""Each decides which JS packages are installed for its folder and all below."""
TAG_FILES = ("package.json", "project.json", "turbo.json", "turbo.jsonc", "deno.json", "deno.jsonc")
"""Where Nx and Turborepo keep a project's tags, and where a package has its name."""


def may_give_tags(paths: Iterable[str]) -> bool:
    return any(basename(path) in TAG_FILES for path in paths)
