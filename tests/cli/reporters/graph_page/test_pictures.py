import random

import pytest
from odd_names import ODD_NAMES, SHOWN_NAMES, with_odd_names
from support import LAYERS

LABEL = "element.ariaLabel"


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel")


def test_importers_are_on_top_and_a_violation_points_up(visit, tangled):
    page = visit(tangled)
    tops = dict(page.each(".box", "[element.title.split(',')[0], element.offsetTop]"))
    assert tops["src/ui"] == tops["src/db"] < tops["src/domain"]
    assert page.each(".arrow.violation") == ["src/domain → src/db: 1 import, 1 violation, closes a cycle"]
    assert page.each(".figures div") == ["4files", "3imports", "1violation", "0files in cycles"]


def test_the_keyboard_leads_from_a_folder_to_an_import_line_and_back(visit, tangled):
    page = visit(tangled)
    page.press("ArrowDown", "ArrowDown")
    assert focused(page) == "src/domain, 2 files, 1 violation, in a cycle"
    page.press(" ")
    assert page.each("h1") == ["src/domain"]
    page.press("Enter")
    assert focused(page) == "src/domain/deep, 1 file, 1 violation"
    page.press("Enter", "Enter")
    assert page.each("#trail button") == ["repo", "src/domain", "deep"]
    assert page.each("[aria-label=Violations] .line > *") == [
        "src/domain/deep/bad.ts:2",
        "type ../../db/client",
        "imports ../../db/client (db), but domain may import no other layer.",
        "Rule: layer · Why: Stays testable without I/O.",
    ]
    page.press("Escape", "Escape", "Escape", "Escape")
    assert page.each("#trail button") == ["repo"]
    assert focused(page).startswith("src/domain,")


def test_the_matrix_leads_to_the_import_lines(visit, tangled):
    page = visit(tangled)
    page.click("#show-matrix")
    assert page.each("tbody th") == ["src/ui", "src/db", "src/domain"]
    page.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", " ")
    assert page.each(".cell.violation[aria-pressed=true]", LABEL) == [focused(page)]
    assert page.each(".line .place") == ["src/domain/deep/bad.ts:2"]


def test_search_reveals_a_file_and_back_returns(visit, tangled):
    page = visit(tangled)
    page.press("/")
    page.type("BAD domain")
    assert page.each(".box.found .name") == ["domain↻"]
    page.press("Enter")
    assert page.each("h1") == ["src/domain/deep/bad.ts"]
    page.back()
    assert page.each("#trail button") == ["repo"]


def test_a_dense_graph_is_thinned_but_the_matrix_agrees_with_the_json(visit, repo):
    chance = random.Random(3)
    lines = [f"import '../p{number}/a';\n" for number in range(40)]
    repo.write({f"p{number}/a.ts": "".join(chance.choices(lines, k=15)) for number in range(40)})
    expected = {f"{edge['from']} → {edge['to']}: {edge['imports']}" for edge in repo.json("graph")["edges"]}
    page = visit(repo)
    assert len(page.each(".arrow")) < len(expected) / 4
    boxes = page.each(".box", "[element.offsetTop, element.offsetLeft, element.offsetLeft + element.offsetWidth]")
    assert all(a[0] != b[0] or a[2] < b[1] for a in boxes for b in boxes if a < b)
    page.click("#every-arrow")
    assert len(page.each(".arrow")) == len(expected)
    page.click("#show-matrix")
    assert {label.partition(" import")[0] for label in page.each(".cell", LABEL)} == expected


def test_a_crowded_folder_folds_its_least_connected_files(visit, repo):
    repo.write({f"src/f{number:03}.ts": "" for number in range(199)} | {"src/main.ts": "import './f198';"})
    page = visit(repo, "--by", "file")
    names = page.each(".box .name")
    assert len(names) == 150
    assert {"main.ts", "f198.ts", "51 more"} <= set(names)
    page.press("/")
    page.type("f197")
    page.press("Enter")
    assert page.each("#trail button") == ["repo", "51 more"]
    assert page.each("h1") == ["src/f197.ts"]


def test_regroups_by_layer_and_shows_a_denied_package(visit, layered):
    layered.configure(layers=[LAYERS[0] | {"denyPackages": ["pg"]}, *LAYERS[1:]])
    page = visit(layered.write({"src/domain/sql.ts": "import 'pg';"}), "--exclude", "ui")
    page.each("#grouping", "(element.value = element.length - 1, element.dispatchEvent(new Event('change')))")
    assert page.each(".box", LABEL) == ["db, 1 file", "domain, 2 files, 1 violation"]
    page.click(".row.violation")
    assert page.each("[aria-label=Violations] code") == ["pg"]


def test_a_comparison_shows_added_and_removed_lines(visit, layered):
    page = visit(layered.write({"src/ui/page.ts": "", "tools/a.ts": "import '../src/ui/page';"}), "--since", "main")
    assert page.each(".arrow.added") == ["tools → src/ui: 1 import, added"]
    assert page.each(".figures div")[2:] == ["0added violations"]
    page.click(".row.removed")
    assert page.each(".line.removed .place") == ["src/ui/page.ts:1"]


def test_names_stay_text(visit, repo):
    page = visit(with_odd_names(repo), "--by", "file", "--focus", "main.ts", "--focus", ODD_NAMES[1], size=(1900, 800))
    assert sorted(title.removesuffix(", in a cycle") for title in page.each(".box", LABEL)) == [*SHOWN_NAMES, "main.ts"]
    page.click("#show-matrix")
    page.click("[title^='main.ts,']")
    assert page.each(".line code")[:2] == ["./" + name for name in ODD_NAMES[:2]]
    assert sorted(page.each("tbody th")) == [*SHOWN_NAMES, "main.ts"]
    assert page.each("img, script", "element.tagName") == ["SCRIPT", "SCRIPT"]


def test_follows_the_colour_scheme_until_switched(visit, layered):
    page = visit(layered)

    def background(scheme):
        page.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    dark, light = background("dark"), background("light")
    page.click("#theme")
    assert background("light") == dark != light


@pytest.mark.parametrize(
    "fragment", ["#%", '#{"trail":["gone"],"grouping":"length","selected":["gone"]}', '#{"topic":["tangle","gone"]}']
)
def test_an_outdated_link_opens_the_top(visit, layered, fragment):
    assert len(visit(layered, fragment=fragment).each(".box")) == 3


def test_an_empty_project_says_so(visit, repo):
    assert visit(repo).each("main") == ["There is nothing to draw."]


def test_folded_nodes_have_arrows_and_cells_and_close_no_cycle(visit, repo):
    repo.write({f"f{number:03}.ts": "import './base';" for number in range(160)})
    repo.write({"base.ts": "import './leaf';", "leaf.ts": ""})
    page = visit(repo, "--by", "file")
    expected = ["13 more → base.ts: 12 imports", "base.ts → 13 more: 1 import"]
    page.click(".box.rest")
    assert sorted(page.each(".lit .arrow")) == expected
    assert not page.each(".loop")
    page.click("#show-matrix")
    assert sorted(page.each(".cell[title*=more]", LABEL)) == expected
    assert page.each("#status")[0].startswith("161 dependencies in this view, summed to 150 by “13 more”.")


def test_a_red_cell_counts_its_violations_and_is_scrolled_into_sight(visit, layered):
    layered.write({f"a{number}/x.ts": f"import '../a{number + 1}/x';" for number in range(80)})
    layered.write({"a80/x.ts": "import '../src/ui/page';", "src/db/b.ts": "", "src/db/c.ts": ""})
    layered.write({"src/ui/bad.ts": "import '../db/b';\nimport '../db/c';\nimport '../db/c';"})
    page = visit(layered)
    page.click("#show-matrix")
    assert page.each(".cell.violation") == ["2"]
    assert not page.is_in_sight(".cell.violation")
    page.click(".row.violation")
    assert page.is_in_sight(".cell.violation")
    assert page.each("h2") == ["Violations2", "Other import lines1"]
    page.click("#show-diagram")
    page.click("#show-matrix")
    page.click("[title^='a0,']")
    page.click("[aria-label=Imports] .row")
    assert page.is_in_sight(".cell[aria-pressed=true]")  # It is not under the headings.


def test_an_amber_edge_shows_the_rest_of_its_cycle(visit, repo):
    repo.write({"a/x.ts": "import '../b/x';" * 2, "b/x.ts": "import '../c/x';" * 2, "c/x.ts": "import '../a/x';"})
    page = visit(repo.write({"d/x.ts": "import '../a/x';"}))
    rest = ["a → b: 2 imports", "b → c: 2 imports"]
    page.click("[aria-label='Dependencies that close a cycle'] .row")
    assert page.each("[aria-label='The rest of the cycle'] .row", LABEL) == rest
    assert sorted(page.each(".lit .arrow")) == [*rest, "c → a: 1 import, closes a cycle"]
    page.click("#show-matrix")
    assert page.each(".cell.in-cycle", LABEL) == rest


def test_a_click_near_an_arrow_selects_it(visit, layered):
    page = visit(layered, "--exclude", "ui")
    x, y = page.centre(".resting .arrow")
    page.click_at(x + 9, y)
    assert page.each("h1") == ["src/db → src/domain"]
    page.click_at(x + 40, y)
    assert page.each("h1") == ["repo"]


def test_packages_of_one_name_are_told_apart(visit, repo):
    names = {f"p{number}": f"@shop/p{number}" for number in range(40)} | {"a": "@shop/ui", "b": "ui", "c": "ui"}
    for folder, name in names.items():
        repo.write({f"apps/{folder}/package.json": {"name": name}, f"apps/{folder}/x.ts": ""})
    page = visit(repo, "--by", "package")
    expected = ["@shop/ui", "ui (apps/b)", "ui (apps/c)"]
    assert sorted(name for name in page.each(".box .name") if "ui" in name) == expected
    page.click("#show-matrix")
    for headings in ("tbody th", "thead th"):
        assert sorted(name for name in page.each(headings) if "ui" in name) == expected


def test_a_long_name_is_kept_and_loses_its_middle_where_it_cannot_fit(visit, repo):
    names = [f"use-product-variant-inventory-item-table-columns.{end}" for end in ("test.tsx", "tsx")]
    page = visit(repo.write({f"packages/admin/dashboard/src/{name}": "" for name in names}), "--by", "file")
    is_cut = "element.scrollWidth > element.clientWidth"
    assert page.each(".box .name") == names
    assert not any(page.each(".box .name", is_cut))
    page.resize(360, 700)
    assert not any(page.each(".box .name", is_cut))
    page.click("#show-matrix")
    first, second = (text.rpartition("…")[2] for text in page.each("tbody th"))
    assert first.endswith("st.tsx")
    assert second.endswith("ns.tsx")


def test_a_phone_leaves_most_of_the_screen_to_the_picture(visit, tangled):
    page = visit(tangled, size=(375, 667))
    assert page.each("main", "element.clientHeight")[0] > 0.65 * 667
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.is_in_sight(".figures .violation")
    page.click_at(*page.centre(".figures .violation"))
    assert page.is_in_sight(".row.violation:first-child:not(section ~ section *)")
    page.click_at(*page.centre("[title^='src/domain,']"))
    assert page.is_in_sight("h1")
    assert page.is_in_sight("[title^='src/domain,']")
