"""Reads settings files as people write them: JSON may have a byte order mark, comments and trailing commas."""

from typing import Any

lazy import rapidjson
lazy import yaml


def parse_json(data: bytes) -> Any:
    """Raises ValueError with the line and the cause."""
    try:
        text = data.decode("utf-8-sig")
        return rapidjson.loads(text + "\n", parse_mode=rapidjson.PM_COMMENTS | rapidjson.PM_TRAILING_COMMAS)
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise ValueError("nested too deeply") from None
    except rapidjson.JSONDecodeError as error:
        place, _, cause = str(error).partition(": ")
        offset = int(place.rpartition(" ")[2])
        line = text.encode().count(b"\n", 0, offset) + 1
        raise ValueError(f"not valid JSON at line {line}: {cause.rstrip('.')}") from None


def parse_yaml(data: bytes) -> Any:
    try:
        return yaml.safe_load(data) or {}
    except RecursionError:
        raise ValueError("nested too deeply") from None
    except (yaml.YAMLError, AttributeError, LookupError) as error:  # The last two come from a wrong `!!tag`.
        raise ValueError("not valid YAML: " + " ".join(str(error).split())) from None


def field(document: Any, key: str, kind: type[Any]) -> Any:
    """A field of someone else's document, or an empty `kind` if it is missing or of another type."""
    value = document.get(key) if isinstance(document, dict) else None
    return value if isinstance(value, kind) else kind()


def strings(value: Any) -> list[str]:
    """The strings in a field that holds one string or a list of them."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
