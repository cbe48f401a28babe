"""Keeps long lists short."""


def shortened(lines: list[str], limit: int, where: str = "listed with --json") -> list[str]:
    """The first `limit` lines, and then how many more there are and `where` to see them."""
    return [*lines[:limit], f"... and {len(lines) - limit:,} more, {where}."] if lines[limit:] else lines
