"""The graph as one HTML page that needs no other file and no network."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template

from code_kit.cli.reporters.graph_page.data import page_data
from code_kit.index.queries.rollup import Rollup, Side

# They are joined into one module, so each sees the names of the others.
_SCRIPTS = ("dom.js", "model.js", "levels.js", "layout.js", "diagram.js", "matrix.js", "panel.js", "main.js")


def graph_page(sides: list[Side], rollup: Rollup, by: str, depth: int, notes: list[str]) -> str:
    """`notes` say how the picture was narrowed. Given two sides, it shows only the imports behind the changes."""
    sources = files(__name__)
    script = "\n".join(sources.joinpath(name).read_text("utf-8") for name in _SCRIPTS)
    data = json.dumps(page_data(sides, rollup, by, depth, notes), separators=(",", ":"))
    return Template(sources.joinpath("page.html").read_text("utf-8")).substitute(
        style=sources.joinpath("page.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # `<` could end the element, and `##[` is a command in a GitHub Actions log.
        data=data.replace("<", "\\u003c").replace("#", "\\u0023"),
    )
