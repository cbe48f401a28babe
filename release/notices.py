"""The licences of what a package bundles."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from release.tools import ROOT

_PUBLIC_DOMAIN = ("blessing",)  # SQLite's.
_INTRODUCTION = """\
This package bundles the following software. What Python itself incorporates is listed at
https://docs.python.org/3/license.html, and the Rust crates in a library are in lib/site/*.dist-info/sboms."""


class Component(NamedTuple):
    name: str
    version: str
    licence: str
    texts: list[str]


def texts_in(paths: Iterable[Path]) -> list[str]:
    return [path.read_text("utf-8", "replace").strip() for path in sorted(paths) if path.is_file()]


def mit_licence(holder: str) -> str:
    """For a package that names this licence, but leaves its text out."""
    own = (ROOT / "LICENSE").read_text("utf-8")
    return f"Copyright (c) {holder}\n\n{own[own.index('Permission is') :].strip()}"


def notices(components: list[Component]) -> str:
    """Ends the build if a licence has no text."""
    sections = [_INTRODUCTION]
    for name, version, licence, texts in sorted(components, key=lambda component: component.name.lower()):
        if not texts and licence not in _PUBLIC_DOMAIN:
            sys.exit(f"{name} {version} comes without the text of its licence, so it cannot be bundled.")
        sections.append(f"{'=' * 80}\n{name} {version}: {licence}\n{'=' * 80}")
        sections += texts
    return "\n\n".join(sections) + "\n"
