"""Finds the stylesheet that a path stands for, as Sass, Less and CSS do."""

from code_kit.analyzer.resolution.finder import Finder
from code_kit.paths import basename, join, parent

STYLESHEETS = (".scss", ".sass", ".less", ".css", ".styl", ".pcss")


def find_stylesheet(finder: Finder, path: str, own_extension: str) -> str | None:
    """The file itself, then with an extension, the importer's own first; as a partial; and as a folder's index."""
    extensions = (*filter(own_extension.__eq__, STYLESHEETS), *STYLESHEETS)
    partial = join(parent(path), "_" + basename(path))
    for stem in (path, partial):
        if found := finder.first(stem, ("", *extensions) if "." in basename(path) else extensions):
            return found
    return finder.first(join(path, "_index"), extensions) or finder.first(join(path, "index"), extensions)
