"""The graph as one HTML page that needs no other file and no network."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template

from code_kit.cli.reporters.graph_page.data import page_data
from code_kit.index.queries.rollup import Rollup, Side
from code_kit.rules.config.model import Config

# They are joined into one module, so each sees the names of the others.
_SCRIPTS = (
    *("dom", "collections", "data", "nodes", "view", "levels"),
    *("labels", "layout", "diagram", "matrix"),
    *("rows", "overview", "details", "file_details", "search"),
    *("navigation", "controls", "screen", "main"),
)


def graph_page(sides: list[Side], rollup: Rollup, config: Config, by: str, depth: int, notes: list[str]) -> str:
    """`notes` say how the picture was narrowed. Given two sides, it shows only the imports behind the changes."""
    sources = files(__name__)
    script = "\n".join(sources.joinpath(f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    data = json.dumps(page_data(sides, rollup, config, by, depth, notes), separators=(",", ":"))
    return Template(sources.joinpath("page.html").read_text("utf-8")).substitute(
        style=sources.joinpath("page.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # `<` could end the element, and `##[` is a command in a GitHub Actions log.
        data=data.replace("<", "\\u003c").replace("#", "\\u0023"),
    )
