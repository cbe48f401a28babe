import json
import random
import re

import pytest

from code_kit.cli.install.json_text import JsonText

AWKWARD = ['a "b" // c', "/* d */", "é\\", "{[,:]}", ""]


def random_value(chance, depth=0):
    kind = chance.randrange(5 if depth < 3 else 2)
    items = [random_value(chance, depth + 1) for _ in range(chance.randrange(4) if kind > 1 else 0)]
    scalar = chance.choice([*AWKWARD, 1.5, None, True])
    return scalar if kind < 2 else items if kind == 2 else dict(zip(AWKWARD, items, strict=False))


def spelled(value, chance):
    """With comments, odd spaces and trailing commas wherever they may stand."""

    def gap():
        number = chance.randrange(10**6)
        return chance.choice(["", " ", "\n", "\n\t", f" // note{number}\n", f"/* note{number} */"])

    if not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    labels = [f"{json.dumps(key)}{gap()}:" for key in value] if isinstance(value, dict) else [""] * len(value)
    items = value.values() if isinstance(value, dict) else value
    body = ",".join(
        f"{gap()}{label}{gap()}{spelled(item, chance)}{gap()}" for label, item in zip(labels, items, strict=True)
    )
    body += chance.choice(["", ","] if value else [""]) + gap()
    return f"{{{body}}}" if isinstance(value, dict) else f"[{body}]"


def containers(value, place=()):
    if isinstance(value, dict | list):
        yield place, value
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from containers(value[key], (*place, key))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_random_edits_give_the_right_value_and_keep_every_comment(line_end):
    chance = random.Random(1)
    for _ in range(300):
        value = {"top": random_value(chance), "next": random_value(chance)}
        source = (spelled(value, chance) + "\n").replace("\n", line_end)
        text = JsonText(source.encode())
        for step in range(4):
            place, container = chance.choice(list(containers(value)))
            if container and chance.random() < 0.5:
                key = chance.choice(list(container) if isinstance(container, dict) else range(len(container)))
                del container[key]
                text.remove((*place, key))
            elif isinstance(container, dict):
                text.put((*place, f"new{step}"), container.setdefault(f"new{step}", random_value(chance)))
            else:
                container.append(random_value(chance))
                text.put((*place, len(container) - 1), container[-1])
            assert text.value == value, source
        assert re.findall(r"note\d+", text.text) == re.findall(r"note\d+", source)
        assert set(re.findall(r"\r?\n|\r", text.text)) == {line_end}


def test_of_a_key_that_is_there_twice_the_one_that_counts_is_changed():
    text = JsonText(b'{"a": 1, "a": 2}')
    text.put(("a",), 3)
    assert text.text == '{"a": 1, "a": 3}'


@pytest.mark.parametrize("source", [b'{\r\n  "a": {\n  }\n}\n', b'{\r\n  "a": 12\n}\n', b'{\n  "a": 1 // c\r\n}\n'])
def test_mixed_line_ends_damage_no_value(source):
    text = JsonText(source)
    before = text.value
    text.put(("b",), 3)
    assert text.value == before | {"b": 3}
