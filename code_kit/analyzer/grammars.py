"""The one place where tree-sitter grammars are loaded and run."""

import os
import time
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder, PathFinder

from tree_sitter import Language, Node, Parser

from code_kit.analyzer.languages import MAX_PARSE_SECONDS

_CHUNK = 1 << 16
_QUICK_BYTES = 2048  # Even quadratic error recovery ends promptly below this.


def parse(source: bytes, grammar: str) -> Node:
    """The root of the syntax tree. Raises TimeoutError after MAX_PARSE_SECONDS."""
    parser = _parser(grammar)
    if len(source) < _QUICK_BYTES:
        return parser.parse(source).root_node
    deadline = time.monotonic() + MAX_PARSE_SECONDS
    try:
        # tree-sitter reports progress only when it reads through a function.
        tree = parser.parse(
            lambda offset, _point: source[offset : offset + _CHUNK],
            progress_callback=lambda _offset, _has_error: time.monotonic() > deadline,
        )
    except ValueError:
        parser.reset()
        raise TimeoutError(f"took over {MAX_PARSE_SECONDS} s to parse") from None
    return tree.root_node


@cache
def _parser(grammar: str) -> Parser:
    # Importing the language pack loads ctypes and three unrelated grammars, which costs a hook more than
    # starting Python does. So only the grammar's own extension module is loaded.
    pack = PathFinder.find_spec("tree_sitter_language_pack")
    assert pack and pack.origin
    folder = os.path.join(os.path.dirname(pack.origin), "bindings")
    spec = FileFinder(folder, (ExtensionFileLoader, EXTENSION_SUFFIXES)).find_spec(grammar)
    assert spec and spec.loader
    binding = spec.loader.create_module(spec)
    assert binding
    spec.loader.exec_module(binding)
    return Parser(Language(binding.language()))
