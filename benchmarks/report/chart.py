"""One SVG: each tool's time and violations, in a panel per repository."""

from collections.abc import Iterator
from html import escape

from benchmarks.report.tables import duration
from benchmarks.results import Results
from benchmarks.scenarios import checks

_ROWS = (checks.WARM, checks.COLD, checks.REV_DEP, checks.CACHED_FALLOW, checks.FALLOW, checks.CRUISER)
_MARGIN, _HEADER, _ROW = 20, 66, 19
_PANEL_WIDTH, _PANEL_HEIGHT = 460, 42 + _ROW * len(_ROWS)
_LABEL_WIDTH, _LONGEST_BAR = 172, 155

# The chart paints its own background, so it stays readable where the page's theme is not the system's.
_STYLE = """
text { font: 12px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 16px } .title, .name { font-weight: 600 } .name { font-size: 13px }
.note { fill: #59636e; font-weight: 400 } .card { fill: #fff; stroke: #d1d9e0 }
.ours { fill: #0969da } .peer { fill: #8c959f }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .note { fill: #a3abb5 } .card { fill: #0d1117; stroke: #3d444d }
  .ours { fill: #4493f8 } .peer { fill: #6e7681 }
}
"""
_TITLE = "Time to check a repository with all rules on, and the layer violations found"
_NOTE = "Median of whole processes; shorter is faster. Each panel has its own scale."


def chart(results: Results) -> str:
    names = [name for name in results.names() if "rules" in results.repositories[name]["groups"]]
    width, height = 2 * (_MARGIN + _PANEL_WIDTH), _HEADER + _PANEL_HEIGHT * ((len(names) + 1) // 2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img">',
        f"<title>{_TITLE}</title><style>{_STYLE}</style>",
        f'<rect class="card" x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="6"/>',
        f'<text class="title" x="{_MARGIN}" y="30">{_TITLE}</text>',
        f'<text class="note" x="{_MARGIN}" y="49">{_NOTE}</text>',
    ]
    for number, name in enumerate(names):
        left, top = _MARGIN + number % 2 * _PANEL_WIDTH, _HEADER + number // 2 * _PANEL_HEIGHT
        parts += [f'<g transform="translate({left} {top})">', *_panel(results, name), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _panel(results: Results, name: str) -> Iterator[str]:
    files = results.repositories[name]["files"]
    yield f'<text class="name" y="14">{escape(name)} <tspan class="note" dx="4">{files:,} files</tspan></text>'
    cells = {label: results.cell(name, "rules", label) or {} for label in _ROWS}
    slowest = max(cell.get("median", 0) for cell in cells.values())
    for row, (label, cell) in enumerate(cells.items()):
        y = 36 + row * _ROW
        yield f'<text x="{_LABEL_WIDTH - 8}" y="{y}" text-anchor="end">{label}</text>'
        if "median" not in cell:
            yield f'<text class="note" x="{_LABEL_WIDTH}" y="{y}">{"failed" if cell else "not run"}</text>'
            continue
        length = max(1.5, _LONGEST_BAR * cell["median"] / slowest)
        kind = "ours" if label in (checks.COLD, checks.WARM) else "peer"
        yield f'<rect class="{kind}" x="{_LABEL_WIDTH}" y="{y - 11}" width="{length:.1f}" height="13" rx="1.5"/>'
        found = f'<tspan class="note" dx="3">{len(cell["violations"])} found</tspan>'
        yield f'<text x="{_LABEL_WIDTH + length + 6:.1f}" y="{y}">{duration(cell["median"])} {found}</text>'
