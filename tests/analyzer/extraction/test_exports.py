import pytest

from code_kit.analyzer.extraction.exports import read_exports
from code_kit.analyzer.extraction.extract import extract


@pytest.mark.parametrize(
    ("source", "own"),
    [
        ("export const a = x, { b, y: c, d = z, ...e } = w, [f, [g = v]] = u", "a b c d e f g"),
        ("export function a(x): void; export function a(y) {}; export async function* b() {}", "a b"),
        ("export abstract class A {} export interface B {} export type C = X; export const enum D { Y }", "A B C D"),
        ("export declare const a: X; export declare function b(x): Y; export namespace C.Z { export let y }", "a b C"),
        ("@Injectable() export class A {}", "A"),
        ("export default function named() {}", "default"),
        ("const x = 1; export default x;", "default"),
        ("const x = 1; export { x as a, x as 'b' } // export { c }", "a b"),
        ("\ufeffexport const a = 1\r\nexport const b = 2", "a b"),
        ("export const " + "[" * 3000 + "a" + "]" * 3000 + " = x", "a"),
    ],
    ids=lambda value: value[:40],
)
def test_own_names(source, own):
    assert read_exports(source.encode(), "ts") == (own.split(), {}, [], True, ())


def test_names_that_are_passed_on():
    source = b"""
        import d, { x, type T } from 'a';
        import * as all from 'b';
        export { x as y, T, all };
        export default d;
        export { z, type U as V } from 'c';
        export * as space from 'd';
        export * from 'e';
    """
    forwarded = {
        "y": ("a", "x", False),
        "T": ("a", "T", True),
        "all": ("b", "*", False),
        "default": ("a", "default", False),
        "z": ("c", "z", False),
        "V": ("c", "U", True),
        "space": ("d", "*", False),
    }
    assert read_exports(source, "ts") == ([], forwarded, [("e", False)], True, ())
    assert read_exports(b"export type * from 'a'", "ts").stars == [("a", True)]


@pytest.mark.parametrize(
    ("source", "dialect"),
    [
        (b"module.exports = { a }", "js"),
        (b"export = x", "ts"),
        (b"export import a = X.a", "ts"),
        (b"export const a = (", "ts"),
        (b"<script>export const a = 1</script>", "vue"),
        (bytes(range(256)) * 100, "ts"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_files_that_may_export_more_than_is_listed(source, dialect):
    assert not read_exports(source, dialect).complete


@pytest.mark.parametrize(
    ("source", "passed_on"),
    [
        ("module.exports = require('a')", "default=a.* ...a"),
        ("exports = module.exports = require('a').x", "default=a.x *=a.x"),
        (
            "if (x) module.exports = require('a'); module.exports = require('b')",
            "default=a.* default=b.* ...a ...b",
        ),
        ("module.exports = { ...require('a'), y: require('b').x, own() {} }", "y=b.x default=a.* default=b.x ...a"),
        ("const a = require('a'), { x: y } = a; module.exports = Object.freeze({ y })", "y=a.x default=a.x"),
        ("exports.y = x ? require('a') : require('b'); exports.default = 1", "y=a.* y=b.*"),
        ("module.exports['y'] = require('a')['x']", "y=a.x default=a.x"),
        ("module.exports = { get y() { return require('a') }, f() { return require('b') } }", "y=a.* default=a.*"),
        ("Object.assign(module.exports, require('a'))", "default=a.* ...a"),
        ("tslib.__exportStar(require('a'), exports)", "default=a.* ...a"),
        ("var a = require('a'); Object.defineProperty(exports, 'y', { get: () => a.x })", "y=a.x default=a.x"),
        ("import a = require('a'); export = a", "default=a.* ...a"),
        ("import { x } from 'a'; export = { y: x }", "y=a.x default=a.x"),
        ("export import y = require('a'); export default 1", "y=a.*"),
        ("const a = require('a'); export { a as y }", "y=a.*"),
        ("export const { x } = require('a')", "x=a.x"),
        ("const a = require('a'); exports.y = () => a.x; exports.z = a.make() // module.exports = a", ""),
    ],
)
def test_what_commonjs_passes_on(source, passed_on):
    exports = read_exports(source.encode(), "ts")
    named = [(name, *origin[:2]) for name, origin in exports.forwarded.items()] + list(exports.also_forwarded)
    found = [f"{name}={specifier}.{there}" for name, specifier, there in named]
    assert sorted(found + [f"...{specifier}" for specifier, _ in exports.stars]) == sorted(passed_on.split())
    may_be_passed_on = {item[1] for item in extract(source.encode(), "ts").imports if item[5]}
    assert may_be_passed_on >= {specifier for _, specifier, _ in named}


def test_the_own_names_of_commonjs():
    assert read_exports(b"exports.a = 1; module.exports.b = 2; module.exports = { c, d() {} }", "js").own == [*"abcd"]
