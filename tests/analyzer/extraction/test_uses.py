"""Which statements the compiler drops. Each case of a script agrees with TypeScript 5.9's `transpileModule`."""

import pytest

from code_kit.analyzer.extraction import uses
from code_kit.analyzer.extraction.uses import used_only_as_types

HEADER = "import { A } from 'a';\n"
TYPES = [
    *("let x: A", "let x: A.B.C", "let x: typeof A", "let x: typeof A.b<string>", "f<A>(x as A, y satisfies A)"),
    *("class X implements A, A.B {}", "interface X extends A.B {}", "type X = `${A}`", "declare class X extends A {}"),
    *("export type { A }", "export { type A }", "let x: A; // new A()", "let x: A = y.A({ A: 'A' })"),
    *("let x: A; function f(A) { return A }", "let x: A; { const { y: [A] } = z; A() }", "let x: A; f(A => A)"),
    *("let x: A; for (const A of y) A()", "let x: A; try {} catch (A) { A() }", "let x: (A: A) => void"),
    *("let x: A; enum E { A }", "let x: A; export { y as A }", "let x: A; export { A } from 'b'"),
    *("class X { y: A; @D z: string }", "class X { @D y: A[] }", "class X { @D y: Promise<A> }"),
    *("class X { @D y: A | B }", "@D class X { m(y: A) {} }", "class X { @D m() {} get y(): A {} }"),
    *("class X { @D m() { let y: A } }", "let x: A; export * as A from 'b'"),
]
METADATA = [
    *("class X { @D y: A }", "class X { @D y?: A.B<string> | null }", "class X { @D() /* c */ m(): (A) {} }"),
    *("@D class X { constructor(private y: A) {} }", "@D export class X { constructor(y: A) {} }"),
    *("class X { m(@D y, z: A) {} }", "class X { @D m(...y: A[]) {} }", "class X { @D get y() {} set y(z: A) {} }"),
]
VALUES = [
    *("A()", "let x: A = A.b", "let x: A = { A }", "class X extends A<A> {}", "let x: A; y = typeof A"),
    *("let x: A; export { A }", "let x: A; export default A", "let x: A; export = A", "let x: A; @A class X {}"),
    *("let x: A; enum E { y = A.b }", "let x: A; export import y = A.b", "let x: A; y = `${A}`"),
    *("function f(A: A) {} A()", "let x: A; { let A } A()", "function f(y: A = A) {}", "let x: A; const { y = A } = z"),
    *("let x: A; const { [A]: y } = z", "let x: A; class X { [A]() {} }", "let x: A; for (A.b of y);"),
    *("let x: A; y = A<string>", "let x: A; f(function A() {}, A)", "let x: A; y = z < A"),
]


def dropped(source, dialect="ts"):
    return [use[:3] for use in used_only_as_types(source.encode(), dialect)]


@pytest.mark.parametrize("body", TYPES)
def test_used_as_a_type(body):
    assert dropped(HEADER + body) == [(1, "a", False)]


@pytest.mark.parametrize("body", METADATA)
def test_used_in_decorator_metadata(body):
    assert dropped(HEADER + body) == [(1, "a", True)]


@pytest.mark.parametrize("body", VALUES)
def test_used_as_a_value(body):
    assert dropped(HEADER + body) == []


@pytest.mark.parametrize("body", ["", "// A", "x.A", "let x: A; class { f( A"])
def test_what_is_not_used_yet_or_half_written_loads(body):
    assert dropped(HEADER + body) == []


def test_each_statement_is_judged_by_its_own_names():
    source = "import A, { b } from 'a'\nimport { C } from 'a'\nimport D = require('d')\nlet x: A | C | D = C"
    assert dropped(source) == [(1, "a", False), (3, "d", False)]
    assert dropped("import A from 'a'; import B from 'a'; let x: A = B") == []
    assert dropped("export import A = require('a'); let x: A") == []


def test_jsx():
    assert dropped(HEADER + "let x: A = <A.B />", "tsx") == []
    assert dropped("/** @jsx A.h */" + HEADER + "let x: A.Node = <p />", "tsx") == []
    assert used_only_as_types(b"import { h, Node } from 'a'; let x: Node = <p />", "tsx")[0][3] == ("h", "Node")


@pytest.mark.parametrize(
    ("markup", "is_dropped"),
    [("<p/>", True), ("<MyCard/>", False), ("<my-card/>", False), ("<script>MyCard()</script>", False)],
)
def test_a_component_uses_names_outside_its_script(markup, is_dropped):
    source = f"{markup}\n<script setup lang='ts'>\nimport MyCard from 'a'\nlet x: MyCard\n</script>"
    assert dropped(source, "vue") == ([(3, "a", False)] if is_dropped else [])


def test_ember_templates_use_names():
    source = "import A from 'a'\nimport B from 'b'\nlet x: A | B\nclass X { <template><A /></template> }"
    assert dropped(source, "gts") == [(2, "b", False)]


def test_past_a_bound_on_the_work_statements_load(monkeypatch):
    monkeypatch.setattr(uses, "_MAX_STEPS", 100)
    source = "".join(f"import {{ A{number} }} from 'a'; let x: A{number};\n" for number in range(50))
    assert 0 < len(dropped(source)) < 50
