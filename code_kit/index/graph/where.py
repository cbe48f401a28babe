"""Conditions that narrow a question to some files or imports. SQLite tests them, which is far quicker than Python."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple
lazy import json

from code_kit.analyzer.loads import EAGER, IF_USED, NEVER


class Condition(NamedTuple):
    sql: str
    parameters: tuple[object, ...] = ()
    function: Callable[..., Any] | None = None
    """The SQL calls it `{function}`."""


Files = Collection[str] | Condition
"""The importers that a question is about: their paths, or a condition on `source` and `source_layer` alone."""

ALL = Condition("1")
IN_A_LAYER = Condition("source_layer IS NOT NULL")
LOADED = Condition("1 = 1")
"""The files that earlier questions have loaded, and any others that the index holds. It loads nothing."""

IS_DROPPED = "is_dropped(source, line, specifier)"
LOADS = f"iif(provisional_loads = '{IF_USED}', iif({IS_DROPPED}, '{NEVER}', '{EAGER}'), provisional_loads)"
"""The SQL for `Import.loads`. A question that holds it first parses the files that its other conditions leave."""
RUNTIME = Condition(f"{LOADS} != '{NEVER}'")
LOADS_EAGERLY = Condition(f"{LOADS} = '{EAGER}'")
MAY_LOAD = Condition(f"provisional_loads != '{NEVER}'")
"""It holds the statements that the compiler drops too, and parses nothing. It is for narrowing a search."""
MAY_LOAD_EAGERLY = Condition(f"provisional_loads IN ('{EAGER}', '{IF_USED}')")
"""Likewise."""
AS_WRITTEN = Condition("NOT is_also")
"""Each import once, for lists and counts."""
PASSED_ON = Condition("passes_on")
"""The importer may export the names again."""
OF_A_FILE = Condition("state = 'file'")
HAS_TARGET = Condition("target IS NOT NULL")
"""A file, or the file that an unresolved import would be."""
OF_A_PACKAGE = Condition("package IS NOT NULL")
INTO_NO_LAYER = Condition("target_layer IS NULL AND state = 'file'")
UNRESOLVED = Condition("reason > ''")
"""Also an import of a package that may really be an alias."""


def holds(function: Callable[..., Any]) -> Condition:
    """The function's parameters are named after fields of an import. It runs once for each distinct set of them."""
    code = function.__code__
    return Condition(f"{{function}}({', '.join(code.co_varnames[: code.co_argcount])})", (), function)


def one_of(field: str, values: Collection[str]) -> Condition:
    """For a field of an import, such as `target`. The values are read again for each batch of files."""
    return Condition(f"{field} IN (SELECT value FROM json_each(?))", (json.dumps(list(values)),))


def takes_name(name: str) -> Condition:
    return Condition("instr(',' || names || ',', ?) OR instr(names || ',', ?)", (f",{name},", f"type {name},"))


def enters_folder(folder_of: Callable[[str], str | None]) -> Condition:
    """The importer lies outside the folder that `folder_of` gives for the target."""
    return Condition("target IS NOT NULL AND instr(source, {function}(target) || '/') != 1", (), folder_of)


def enters_layers(layers: Collection[str]) -> Condition:
    """The target is in one of them, and the importer in none."""
    marks = ", ".join("?" * len(layers))
    return Condition(f"target_layer IN ({marks}) AND coalesce(source_layer, '') NOT IN ({marks})", (*layers, *layers))


def leaves_layers(allowed: Mapping[str, Collection[str]]) -> Condition:
    """The target is in another layer than the importer, and in none that is `allowed` for that."""
    cases = (f"WHEN ? THEN target_layer NOT IN ({', '.join('?' * len(others))})" for others in allowed.values())
    parameters = (name for layer, others in allowed.items() for name in (layer, *others))
    return Condition(f"source_layer != target_layer AND CASE source_layer {' '.join(cases)} END", tuple(parameters))
