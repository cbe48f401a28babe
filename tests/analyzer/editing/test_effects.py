import pytest

from code_kit.analyzer.editing.effects import first_effect


@pytest.mark.parametrize(
    "line",
    [
        "import './polyfill';",
        "register('a');",
        "registry.add(own);",
        "globalThis.flag = true;",
        "(window as any).flag ??= true;",
        "if (own) { registry.add(own); }",
        "await start();",
        "new Watcher();",
        "Object.assign(registry, own);",
        "own.forEach((item) => registry.add(item));",
        "@customElement('x-y') export class Y {}",
    ],
)
def test_an_effect(line):
    source = f"import {{ registry }} from './r'; export const own = make();\n{line}"
    assert first_effect(source.encode(), "ts", with_stylesheets=False) == 2


@pytest.mark.parametrize(
    "line",
    [
        "own.displayName = 'Own';",
        "own.set('a', make());",
        "Object.freeze(own);",
        "function later() { register(); }",
        "class A { m() { register(); } }",
        "export default make();",
        "module.exports = { own };",
        "import './own.css';",
        "'use strict';",
    ],
)
def test_no_effect(line):
    assert first_effect(f"export const own = make();\n{line}".encode(), "ts", with_stylesheets=False) is None
