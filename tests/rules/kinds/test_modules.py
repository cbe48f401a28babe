from rule_support import importing, pairs

FILES = {
    "features/cart/index.ts": importing("./inner/total", "../user", "../shared"),
    "features/cart/inner/total.ts": importing("../../user/store"),
    "features/user/index.ts": "",
    "features/user/store.ts": "",
    "features/shared.ts": "",
    "app.ts": importing("./features/cart", "./features/cart/inner/total"),
}


def test_only_public_files_are_imported_from_outside():
    assert pairs(FILES, modules=[{"paths": ["features/*"], "public": ["index.ts"]}]) == {
        ("app.ts", "features/cart/inner/total.ts"),
        ("features/cart/inner/total.ts", "features/user/store.ts"),
    }


def test_independent_modules_do_not_import_each_other():
    rule = {"paths": ["features/*/"], "independent": True}
    assert {target for _, target in pairs(FILES, modules=[rule])} == {
        "features/user/index.ts",
        "features/user/store.ts",
    }
    assert pairs(FILES, modules=[rule | {"exclude": ["features/user"]}]) == set()


def test_a_module_inside_a_module_is_private_to_both():
    files = {"app.ts": importing("./m/a/m/b"), "m/a/index.ts": importing("./m/b", "./m/b/x"), "m/a/m/b/index.ts": ""}
    found = pairs(files, modules=[{"paths": ["**/m/*"], "public": ["index.ts"]}])
    assert found == {("app.ts", "m/a/m/b/index.ts"), ("m/a/index.ts", "m/a/m/b/x.ts")}
