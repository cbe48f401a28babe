"""When an import loads, as far as its syntax tells."""

import pytest

from code_kit.analyzer.extraction.extract import extract

FORMS = {
    "eager": [
        *("import 'a'", "import {} from 'a'", "export { x } from 'a'", "export * from 'a'", "import 'a?inline'"),
        *("if (x) { try { require('a') } catch {} }", "class X { static y = require('a') }"),
        *("class X { static { require('a') } }", "(function () { require('a') })()", "(() => require('a'))()"),
        *("!function () { require('a') }()", "(function () { require('a') }).call(this)"),
        "@Component({ styleUrl: 'a' }) class X {}",
    ],
    "lazy": [
        *("await import('a')", "import defer * as x from 'a'", "function f(x = require('a')) {}"),
        *("f(() => require('a'))", "x = { get y() { return require('a') } }", "class X { y = require('a') }"),
        *("function f() { (() => require('a'))() }", "(function () { require('a') }).bind(this)"),
        *("import X from 'a?worker'", "import x from 'a?sharedworker&url'", "import X from 'worker-loader?x!a'"),
        *("new Worker(new URL('a', import.meta.url))", "new Worker(require.resolve('a'))"),
        "new SharedWorker(\n/* name: 'x' */ fileURLToPath(new URL('a', import.meta.url)))",
        "const url = new URL('a', import.meta.url); new Worker(url)",
        "navigator.serviceWorker.register(new URL('a', import.meta.url))",
    ],
    "never": [
        *("import type X from 'a'", "export type * from 'a'", "import type X = require('a')", "let x: import('a').X"),
        *("import x from 'a?raw'", "import('a?url')", "require('!!raw-loader!a')", "vi.mock('a')"),
        *("require.resolve('a')", "new Worker(other); const url = new URL('a', import.meta.url)"),
        *("declare module 'x' { export * from 'a' }", "/// <reference path='a' />"),
    ],
    "if used": ["import x from 'a'", "import { x, type Y } from 'a'", "import x = require('a')"],
    "if kept": ["import { type X } from 'a'", "export { type X } from 'a'", "export {} from 'a'"],
}


def loads(source, dialect):
    return [item[6] for item in extract(source.encode(), dialect).imports]


@pytest.mark.parametrize(("expected", "source"), [(key, source) for key in FORMS for source in FORMS[key]])
def test_form(expected, source):
    assert loads(source, "ts") == [expected]


def test_only_typescript_leaves_it_to_the_compiler():
    source = "import x from 'a'; import { type Y } from 'b'; import('c'); /** @import { Z } from 'd' */"
    assert loads(source, "js") == ["eager", "never", "lazy", "never"]
    assert loads(source, "dts") == ["never"] * 3
