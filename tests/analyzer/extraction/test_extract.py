import pytest

from code_kit.analyzer.extraction import scanner
from code_kit.analyzer.extraction.extract import extract, may_pass_on
from code_kit.analyzer.languages import dialect_of
from code_kit.files import MAX_FILE_BYTES


def read(source, dialect="ts"):
    found = extract(source.encode(), dialect)
    assert found == extract(source.encode(), dialect, whole=True)
    return found


def specifiers(source, dialect="ts"):
    """With `type ` before each that is type-only."""
    return ["type " * item[3] + item[1] for item in read(source, dialect).imports]


@pytest.mark.parametrize(
    ("source", "kind", "type_only", "names"),
    [
        ("import x, { y as z, type T } from 'a'", "import", False, "default,y,type T"),
        ("import type from 'a'", "import", False, "default"),
        ("import type, { x } from 'a'", "import", False, "default,x"),
        ("import type from from 'a'", "import", True, "type default"),
        ("import { type } from 'a'", "import", False, "type"),
        ("import { type as } from 'a'", "import", True, "type as"),
        ("import { type as as } from 'a'", "import", False, "type"),
        ("import { import as x, export as y } from 'a'", "import", False, "import,export"),
        ("import { größe } from '\\x61'", "import", False, "größe"),
        ("import type = require('a')", "require", False, "*"),
        ("import x = require('a';", "require", False, "*"),
        ("export import type x = require('a')", "require", True, "*"),
        ("export type * as x from 'a'", "export", True, "type *"),
        ("export * as 'x y' from 'a'", "export", False, "*"),
        ("export { x as import }\nfrom\n'a'", "export", False, "x"),
        ("export x from 'a'", "export", False, "default"),
        ("f(); export x, { y } from 'a'", "export", False, "default,y"),
        ("export {\n/* " + "long " * 1500 + "*/ x } from 'a'", "export", False, "x"),
        ("import {\n" + "// gone,\n" * 300 + "x } from 'a'", "import", False, "x"),
        ("declare module 'other' { import x from 'a' }", "import", False, "default"),
        ("declare global { interface W { x: import('a').X } }", "dynamic", True, "*"),
        ("type X = import('a', { with: { 'resolution-mode': 'import' } })", "dynamic", True, "*"),
        ("class X implements import('a').Y {}", "dynamic", True, "*"),
        ("const x = y as typeof import('a')", "dynamic", True, "*"),
        ("import('a', { with: { type: 'json' } }).then(f)", "dynamic", False, "*"),
        ("class X extends (await import('a')).Y {}", "dynamic", False, "*"),
        ("@Route({ load: () => import('a') }) export class X { @Input() y = 1 }", "dynamic", False, "*"),
        ("const x = <T>require('a'), y = <U>z", "require", False, "*"),
        ("const x = require<X>('a')", "require", False, "*"),
        ("const x = require?.('a')", "require", False, "*"),
        ("const x = [...require('a')]", "require", False, "*"),
        ("const { x, y: z, w = 1 } = require('a')", "require", False, "x,y,w"),
        ("const { x, ...rest } = require('a')", "require", False, "*"),
        ("const { [x]: y } = require('a')", "require", False, "*"),
        ("f(require('a').x.y)", "require", False, "x"),
        ("globalThis.process?.getBuiltinModule?.('a')", "require", False, "*"),
        ("const load: NodeRequire = module.createRequire(import.meta.url); load('a')", "require", False, "*"),
        ("const $r = createRequire(join(cwd(), 'x.js')); $r.resolve('a')", "resolve", False, "*"),
        ("const { createRequire: make } = m; make(__filename)('a')", "require", False, "*"),
        ("const require = createRequire(import.meta.url); require('a')", "require", False, "*"),
        ("@Component({ templateUrl: 'a' }) class X {}", "url", False, "*"),
        ("@Component({ styleUrls: [\n// 'b',\n'a',\n], x: ['c'] }) class X {}", "url", False, "*"),
        ("import.meta.resolve('a')", "resolve", False, "*"),
        ("new Worker(new URL('a', import.meta.url))", "url", False, "*"),
        ("jest\n  .requireActual('a')", "mock", False, "*"),
        ("await vi.importActual<Record<string, () => void>>('a')", "mock", False, "*"),
        ("/// <reference types='a' resolution-mode='import' />", "reference", True, "*"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_form(source, kind, type_only, names):
    imports, problems, _ = read(source)
    assert ([item[1:5] for item in imports], problems) == ([("a", kind, type_only, names)], [])


@pytest.mark.parametrize(
    "source",
    [
        "x.require('a'); x?.require('a'); x.\n  require('a'); x. import('a'); this.#require('a'); x.jest.mock('a')",
        "class X { require(id: string) {} import(id) {} }",
        "interface X { require(id: 'a'): void; require<T>(id: string): T }",
        "declare function require(id: string): any; const x = { import: 1, require(id) {} }",
        "const x = /import('a')|['\"`]/; if (x) /require('a')/.test(y)",
        "const x = 'a\\\nimport b from \"a\"'",
        "sql<Row>`\nimport b from 'a'\n`",
        "String.raw`C:\\users\\x\nimport b from 'a'\n`",
        "/* \0 import 'a' */",
        "export { x }\n'a'",
        "declare module './a' { interface X {} }",
        "new URL('../', import.meta.url); new URL('https://a/b.js', import.meta.url)",
        "class X { getBuiltinModule(id: string) {} }",
        "const load = createRequire(import.meta.url); x.load('a'); reload('a'); // load('a')",
        "route({ templateUrl: 'a' })",
        "@Component({ /* templateUrl: 'a' */ }) class X {}",
        "/** @type {import('a').X} */",
        "//// <reference path='a' />",
    ],
)
def test_what_only_reads_like_an_import(source):
    assert read(source) == ([], [], "")


def test_a_virtual_module_keeps_its_nul():
    assert specifiers(r"import '\0a'") == ["\0a"]


def test_jsdoc_types_may_span_lines():
    source = "/** @typedef {{\n * x: import('a').X }} Y\n * @import * as z\n * from 'b'\n * @see {import('c')} */"
    assert [item[:4] for item in read(source, "js").imports] == [(2, "a", "jsdoc", True), (3, "b", "jsdoc", True)]


def test_a_jsdoc_type_needs_no_braces():
    assert specifiers("/** @type import ('a').X */", "js") == ["type a"]


def test_a_member_of_an_import_call_is_no_type_in_javascript():
    assert specifiers("import('a').default", "js") == ["a"]
    assert specifiers("export const x: import('a')", "dts") == ["type a"]


@pytest.mark.parametrize(
    "above",
    [
        *("const s = 'open", 'const s = "open', "const s = `open", "const s = `open ${x", "const r = /open"),
        *("const e = <div>", "function A() { return (<div><p>it's\n}", "class A { f( {", "const o = {", "x."),
        *("import { x,", "import x from", "import", "import { x } from './x", "export { x,", "@Open(", "type T = <"),
        "<<<<<<< HEAD\nconst x = 1\n=======\nconst x = 2\n>>>>>>> theirs",
    ],
)
def test_imports_below_half_written_code(above):
    below = "\nimport a from 'a';\nexport * from 'b';\nconst C = lazy(() => import('c'));\nconst d = require('d');\n"
    assert specifiers(above + below, "tsx") == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("source", "line", "kind"),
    [
        ("\n/* open\nimport a from 'a'", 2, "syntax"),
        ("const s = `open\nimport a from 'a';\nconst t = `x`;", 2, "syntax"),
        ('const e = <p id="open\nimport a from \'a\';\nconst t = "x";', 2, "syntax"),
        ("import { a } from", 1, "syntax"),
        ("export * from", 1, "syntax"),
        ("\nimport(`./${name}`)", 2, "computed"),
        ("require('./' + name)", 1, "computed"),
        ("import(`${folder}/a.js`)", 1, "computed"),
        ("require('./a/' + x ? 'b' : 'c')", 1, "computed"),
        ("import.meta.glob<Page>(['./*.ts', more])", 1, "computed"),
        ("require.context('./pages', true, PATTERN)", 1, "computed"),
        ("process.getBuiltinModule(name)", 1, "computed"),
        ("const load = createRequire(elsewhere);\nload('./a')", 2, "computed"),
        ("import a from 'a'".encode("utf-16").decode("latin-1")[2:], 0, "unreadable"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_what_cannot_be_judged_is_reported(source, line, kind):
    imports, problems, _ = read(source, "tsx")
    assert (imports, [problem[:2] for problem in problems]) == ([], [(line, kind)])


@pytest.mark.parametrize("comment", ["/*" + "x" * 20_000 + "*/", "// x\n" * 2000], ids=["long", "many"])
@pytest.mark.parametrize(
    "source",
    [
        *("f();\n  import { x, % } from 'a'", "f(); export % { x } from 'a'", "f(); export { x } % from 'a'"),
        *("require % ('a')", "require(% 'a')", "import('a' %)", "new URL(% 'a', import.meta.url)"),
    ],
)
def test_no_comment_is_too_long(source, comment):
    imports, problems, _ = read(source.replace("%", comment))
    assert ([item[1] for item in imports], problems) == (["a"], [])


def test_a_syntax_error_that_hides_nothing_is_not_reported():
    assert read("import a from 'a';\nconst x = (;\n/* open\nexport { x }").problems == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines(line_end):
    source = line_end.join(["\ufeff#!/usr/bin/env node", "import 'a'; // é", "", "f('\0');", "require('b')"])
    assert [item[:2] for item in read(source, "js").imports] == [(2, "a"), (5, "b")]


@pytest.mark.parametrize(
    ("rest", "passes_on"),
    [("export { x }", True), ("export default x; ", True), ("export default x // y", True), ("// export { x }", False)],
)
def test_whether_an_import_is_exported_again(rest, passes_on):
    assert read("import x from 'a';\n" + rest).imports[0][5] is passes_on
    assert may_pass_on(rest.encode()) or not passes_on


def test_a_file_that_only_declares_its_exports_is_known_to_pass_nothing_on():
    assert not may_pass_on(b"import x from 'a';\nexport const y = x;\nexport default function z() {}")
    assert may_pass_on(b"import x from 'a';\rexport default x\r") and may_pass_on(b"exports.x = require('a')")


@pytest.mark.parametrize(
    ("source", "detail"),
    [
        (b" " * (MAX_FILE_BYTES + 1), "larger than 10 MB"),
        ("import 'a'".encode("utf-16"), "saved as UTF-16; save it as UTF-8"),
        (bytes(range(256)) * 4000 + b"import 'a'", "binary content"),
    ],
    ids=["oversized", "utf-16", "binary"],
)
def test_a_file_that_is_not_read(source, detail):
    imports, problems, _ = extract(source, "ts")
    assert (imports, [problem.detail for problem in problems]) == ([], [detail])


def test_reading_gives_up_at_its_deadline(monkeypatch):
    monkeypatch.setattr(scanner, "MAX_PARSE_SECONDS", -1)
    with pytest.raises(TimeoutError):
        extract(b"f(require('a'))", "js")


@pytest.mark.parametrize(
    ("source", "count"),
    [
        (b"export const get = (id: string) => call(`/a/${id}`);\n" * 100_000 + b"require('a')", 1),
        (b"import { a } from 'a';\n" * 50_000, 50_000),
        (b"x=" + b"require('a')+" * 20_000 + b"1", 20_000),
        (b"f(require('a')," * 20_000 + b")" * 20_000, 20_000),
        (b"/* import 'a'\n" * 20_000, 0),
        (b"import {\n" * 20_000, 0),
    ],
    ids=["5 MB client", "50,000 imports", "one line", "deep nesting", "open comments", "open braces"],
)
def test_large_files(source, count):
    assert len(extract(source, "ts").imports) == count


@pytest.mark.parametrize(
    ("source", "directive"),
    [
        ("'use client'\nimport 'a'", "use client"),
        ('#!/bin/sh\n/* Licence */ "use strict"; // x\n"use server";', "use server"),
        ("import 'a';\n'use client';", ""),
        ("async function f() { 'use server' }", ""),
        ("// 'use client'", ""),
    ],
)
def test_directive(source, directive):
    assert read(source, "tsx").directive == directive


def test_dialects():
    paths = ["a.mts", "a.d.cts", "a.tsx", "a.cjs", "a.b.vue"]
    assert list(map(dialect_of, paths)) == ["ts", "dts", "tsx", "js", "vue"]
