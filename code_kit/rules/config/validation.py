"""Finds every problem in a config, each with its JSON path."""

import json
from collections.abc import Iterator
from datetime import date
from typing import Any

import jsonschema_rs

from code_kit.documents import field, parse_json, strings
from code_kit.globs import GlobError, Globs
from code_kit.patterns import is_glob, searcher
from code_kit.rules.config.model import SCHEMA_PATH
from code_kit.rules.kinds.kind import KEYS_WITH_NAMES, placed_rules
from code_kit.rules.kinds.registry import all_kinds, kind_names
from code_kit.rules.rule import Document, JsonPath, Problems
from code_kit.wording import suggestion

MAX_CONFIG_BYTES = 1 << 20
_FIELDS_OF_0_3_4 = ("lead", "anyActor", "lanes", "protected", "designGate", "postEdit", "checks")


def validate(data: bytes) -> tuple[Any, list[str]]:
    """The parsed config, and its problems."""
    if len(data) > MAX_CONFIG_BYTES:
        return None, [f"it is larger than {MAX_CONFIG_BYTES >> 20} MB"]
    schema = config_schema()
    try:
        document = parse_json(data)
        problems = [
            *_against_schema(document, schema),
            *_in_values(document, schema),
            *_between_layers(document),
            *_in_rules(document),
            *_in_exceptions(document),
            *_between_lanes(document),
        ]
    except ValueError as error:
        return None, [str(error)]
    return document, [f"{_json_path(place)}: {problem}" for place, problem in problems]


def config_schema() -> Document:
    """The JSON Schema of the config: that of schema.json, and the keys that each kind of rule adds."""
    with open(SCHEMA_PATH, "rb") as file:
        schema: Document = json.load(file)
    layer = schema["properties"]["layers"]["items"]
    schema["properties"]["exceptions"]["items"]["properties"]["rule"]["enum"] = list(kind_names())
    for holder, in_layers, before in ((schema, False, "exceptions"), (layer, True, "why")):
        keys = list(holder["properties"].items())
        place = list(holder["properties"]).index(before)
        keys[place:place] = (
            item for kind in all_kinds() if kind.is_part_of_layers == in_layers for item in kind.schema.items()
        )
        holder["properties"] = dict(keys)
    return schema


def _against_schema(document: Any, schema: Any) -> Problems:
    for error in jsonschema_rs.Draft202012Validator(schema).iter_errors(document):
        if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Enum):  # Its own message names only two.
            value, *choices = (json.dumps(one, ensure_ascii=False) for one in (error.instance, *error.kind.options))
            yield tuple(error.instance_path), f"{value[:80]} is not one of {', '.join(choices)}"
        # Unknown keys are reported one by one, with the nearest known key.
        elif error.schema_path[-1] != "additionalProperties":
            yield tuple(error.instance_path), error.message


def _in_values(value: Any, schema: Any, place: JsonPath = ()) -> Problems:
    """Walks the config along its schema, for what a schema cannot say."""
    if isinstance(value, str) and (place[-1:] == ("pattern",) or (place[-1:] == ("not",) and not is_glob(value))):
        try:
            searcher(value)
        except ValueError as error:
            yield place, f"not a regular expression: {str(error).splitlines()[0]}"
    elif schema.get("$ref", "").endswith(("globs", "globOrGlobs")) or place[-1:] == ("glob",):
        for glob in strings(value):
            yield from ((place, f'"{glob[:80]}" {problem}') for problem in _glob_problems(glob, place))
    elif isinstance(value, dict):
        known = schema.get("properties", {})
        for key, inner in value.items():
            inner_schema = known.get(key, schema.get("additionalProperties", {}))
            if inner_schema is False:
                yield (*place, key), f"unknown key.{suggestion(key, known) or ' Known here: ' + ', '.join(known) + '.'}"
            else:
                yield from _in_values(inner, inner_schema, (*place, key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _in_values(inner, schema.get("items", {}), (*place, index))
    elif isinstance(value, str) and place[-1:] == ("until",) and not _is_date(value):
        yield place, f'"{value}" is not a date. Write it as YYYY-MM-DD.'


def _glob_problems(glob: str, place: JsonPath) -> Iterator[str]:
    # In the fields of code-kit 0.3.4 such a glob is valid, and matches nothing.
    is_old_field = place[0] in _FIELDS_OF_0_3_4 or (place[0] == "layers" and place[2] in ("paths", "denyPackages"))
    if glob.startswith("!") and not is_old_field:
        yield 'starts with "!", which negates nothing here. List the files that are meant.'
    try:
        Globs([glob])
    except GlobError as error:
        yield str(error)


def _between_layers(document: Any) -> Problems:
    names = [field(layer, "name", str) for layer in field(document, "layers", list)]
    for index, name in enumerate(names):
        if name and name in names[:index]:
            yield ("layers", index, "name"), f'another layer is already called "{name}". Merge their paths.'


def _in_rules(document: Any) -> Problems:
    """An exception may name a rule of several kinds, so no one kind checks it."""
    rules = document | {"exceptions": []} if isinstance(document, dict) else document
    return (problem for kind in all_kinds() for problem in kind.problems(rules))


def _in_exceptions(document: Any) -> Problems:
    for index, exception in enumerate(field(document, "exceptions", list)):
        keys = [key for key in KEYS_WITH_NAMES if field(exception, "rule", str) in ("", key)]
        names = [field(rule, "name", str) for key in keys for _, rule in placed_rules(document, key)]
        if (name := field(exception, "name", str)) and name not in names:
            kinds = " or ".join(f'"{key}"' for key in keys) or "this kind"
            yield ("exceptions", index, "name"), f'there is no rule "{name}" of {kinds}.{suggestion(name, names)}'


def _between_lanes(document: Any) -> Problems:
    lanes = field(document, "lanes", dict)
    lane_by_agent: dict[str, str] = {}
    for name, lane in lanes.items():
        agent = field(lane, "agent", str)
        if agent and lane_by_agent.setdefault(agent, name) != name:
            yield ("lanes", name, "agent"), f'"{agent}" is already the agent of the lane "{lane_by_agent[agent]}".'
    references: list[tuple[JsonPath, list[Any], str]] = [
        (("shell", "restricted"), field(field(document, "shell", dict), "restricted", list), "lanes"),
        (("checks",), field(document, "checks", list), "owners"),
    ]
    for place, entries, key in references:
        for index, entry in enumerate(entries):
            for name in strings(field(entry, key, list)):
                if name not in lanes:
                    yield (*place, index, key), f'there is no lane "{name}".{suggestion(name, lanes)}'


def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def _json_path(place: JsonPath) -> str:
    return "$" + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
