import pytest

from code_kit.analyzer.extraction.exports import read_exports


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
    assert read_exports(source.encode(), "ts") == (own.split(), {}, [], True)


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
    assert read_exports(source, "ts") == ([], forwarded, [("e", False)], True)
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
