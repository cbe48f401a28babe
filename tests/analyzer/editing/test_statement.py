import pytest

from code_kit.analyzer.editing.edits import edited
from code_kit.analyzer.editing.spans import written_imports
from code_kit.analyzer.editing.statement import Destination, Statement


def redirected(text, **moves):
    """Each local name in `moves` gets a specifier, or a whole Destination. The others stay."""
    content = text.encode()
    statement = Statement(content, written_imports(content, "ts")[0])
    destinations = []
    for name in sorted(statement.names, key=lambda name: name.local in moves):
        to = moves.get(name.local, statement.written.specifier)
        destinations.append((name, Destination(to, name.imported) if isinstance(to, str) else Destination(*to)))
    return edited(content, statement.redirected(destinations)).decode()


@pytest.mark.parametrize(
    ("old", "moves", "new"),
    [
        ("import {a,b}  from '.'", {"a": "./a", "b": "./a"}, "import {a,b}  from './a'"),
        ('import {a, b} from "."; // Why.\n', {"b": "./b"}, 'import {a} from "."; // Why.\nimport {b} from "./b";\n'),
        ("import { a, b, c } from '.'", {"a": "./a"}, "import { b, c } from '.'\nimport { a } from './a'"),
        ("import { a, b, c } from '.'", {"b": "./b"}, "import { a, c } from '.'\nimport { b } from './b'"),
        ("import { a, b, c, d } from '.'", {"c": "x", "d": "x"}, "import { a, b } from '.'\nimport { c, d } from 'x'"),
        (
            "import {\r\n\ta,\r\n\tb,\r\n\tc,\r\n} from '.';\r\n",
            {"a": "./a"},
            "import {\r\n\tb,\r\n\tc,\r\n} from '.';\r\nimport { a } from './a';\r\n",
        ),
        (
            "import {\n  a, // One.\n  b\n} from '.'",
            {"b": "./b"},
            "import {\n  a // One.\n} from '.'\nimport { b } from './b'",
        ),
        ("  import { a, b } from '.';\n", {"b": "x"}, "  import { a } from '.';\n  import { b } from 'x';\n"),
        ("import { a as b } from '.'", {"b": ("./a", "c")}, "import { c as b } from './a'"),
        ("import { a } from '.'", {"a": ("./a", "default")}, "import a from './a'"),
        ("export { a } from '.'", {"a": ("./a", "default")}, "export { default as a } from './a'"),
        ("import a from '.'", {"a": ("./a", "b")}, "import { b as a } from './a'"),
        ("import a, { b } from '.'", {"b": "./b"}, "import a from '.'\nimport { b } from './b'"),
        ("import a, * as b from '.'", {"a": "./a"}, "import * as b from '.'\nimport a from './a'"),
        ("import { a, type B } from '.'", {"a": "./a"}, "import type { B } from '.'\nimport { a } from './a'"),
        ("import type { A, B } from '.'", {"B": "x"}, "import type { A } from '.'\nimport type { B } from 'x'"),
        (
            "import { A, type B } from '.'",
            {"A": (".", "A", True), "B": (".", "B", True)},
            "import type { A, B } from '.'",
        ),
        ("import * as A from '.'", {"A": (".", "*", True)}, "import type * as A from '.'"),
        (
            "import A, { B } from '.'",
            {"A": (".", "default", True), "B": (".", "B", True)},
            "import type A from '.'\nimport type { B } from '.'",
        ),
    ],
)
def test_names_go_to_other_specifiers(old, moves, new):
    assert redirected(old, **moves) == new


def test_a_long_new_statement_is_wrapped_as_the_old_one_was():
    names = ["a" * 40, "b" * 40]
    lines = "".join(f"  {name},\n" for name in names)
    new = redirected(f"import {{\n{lines}  c,\n}} from '.';", **dict.fromkeys(names, "./x"))
    assert new == f"import {{ c }} from '.';\nimport {{\n{lines}}} from './x';"


@pytest.mark.parametrize(
    "text",
    [
        "import './a'",
        "import {} from './a'",
        "import a from './a' with { type: 'json' }",
        "import defer * as a from './a'",
        "import { 'a b' as a } from './a'",
        "const { a } = require('./a')",
        "import a /* Why. */, { b } from './a'",
    ],
)
def test_what_cannot_be_split_is_refused(text):
    with pytest.raises(ValueError, match=r"^its? "):
        redirected(text, a="./b")
