"""Tells images, fonts, styles and data from code. Where they lie says little about a project's layers."""

from collections.abc import Iterable

from code_kit.rules.drafting.layer import either

_KINDS = (
    {"avif", "gif", "ico", "jpeg", "jpg", "png", "svg", "webp"},
    {"eot", "otf", "ttf", "woff", "woff2"},
    {"mp3", "mp4", "ogg", "wav", "webm"},
    {"css", "less", "sass", "scss", "styl"},
    {"json", "json5", "toml", "yaml", "yml"},
    {"csv", "html", "md", "pdf", "txt", "xml"},
)
_KIND_OF = {extension: kind for kind in _KINDS for extension in kind}


def is_asset(path: str) -> bool:
    return _extension(path) in _KIND_OF


def asset_glob(assets: Iterable[str]) -> str:
    """A glob for all files of the same kinds as some assets."""
    return "**/*." + either({extension for path in assets for extension in _KIND_OF[_extension(path)]})


def _extension(path: str) -> str:
    return path.rpartition(".")[2]
