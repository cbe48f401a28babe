"""The result of a query as aligned text, CSV or JSON."""

import csv
import io
import math
import re
from collections.abc import Iterator
from typing import Any

from code_kit.cli.reporters.terminal import printable, styled
from code_kit.index.queries.views import Table

# Where a spreadsheet would find a formula. In many countries it starts a new cell at a semicolon too.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[ "]*[-+=@\uff0d\uff0b\uff1d\uff20])')


def table_lines(table: Table) -> Iterator[str]:
    cells = [list(map(_text, row)) for row in (table.columns, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    formats = [
        f"{'>' if any(isinstance(row[index], int | float) for row in table.rows) else '<'}{width}"
        for index, width in enumerate(widths)
    ]
    lines = ("  ".join(map(format, row, formats, strict=True)).rstrip() for row in cells)
    yield styled(next(lines), "bold")
    yield "  ".join("-" * width for width in widths)
    yield from lines


def csv_lines(table: Table) -> list[str]:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_csv_text, row) for row in (table.columns, *table.rows))
    return text.getvalue().splitlines()


def table_json(table: Table) -> dict[str, Any]:
    keys: list[str] = []
    for column in table.columns:
        while column in keys:
            column += "_"
        keys.append(column)
    return {"columns": keys, "rows": [dict(zip(keys, map(_plain, row), strict=True)) for row in table.rows]}


def _plain(value: Any) -> Any:
    """JSON has no bytes and no infinity."""
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, float) and math.isinf(value) else value


def _csv_text(value: Any) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    return _FORMULA_START.sub("'", _text(value)) if isinstance(_plain(value), str) else _text(value)


def _text(value: Any) -> str:
    return "" if value is None else printable(str(_plain(value)))
