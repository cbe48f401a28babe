import random

import pytest
from browser import CHROMIUM, Browser
from odd_names import ODD_NAMES, SHOWN_NAMES, with_odd_names
from support import LAYERS

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")
LABEL = "element.ariaLabel"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    started = Browser(tmp_path_factory.mktemp("chromium"))
    yield started
    started.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a repository's page. No page may raise an error or ask for anything but itself."""
    page = tmp_path / "graph.html"

    def open_page(repo, *arguments, fragment=""):
        page.write_text(repo.run("graph", "--format", "html", *arguments).stdout, "utf-8")
        browser.open(page.as_uri() + fragment)
        return browser

    yield open_page
    browser.evaluate("0")
    assert not browser.events("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
    assert {event["request"]["url"] for event in browser.events("Network.requestWillBeSent")} == {page.as_uri()}


@pytest.fixture
def tangled(layered):
    return layered.write({"src/domain/deep/bad.ts": "\nimport type { client } from '../../db/client';"})


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel")


def test_importers_are_on_top_and_a_violation_points_up(visit, tangled):
    page = visit(tangled)
    tops = dict(page.each(".box", "[element.title.split(',')[0], element.offsetTop]"))
    assert tops["src/ui"] == tops["src/db"] < tops["src/domain"]
    assert page.each(".arrow.violation") == ["src/domain → src/db: 1 import, 1 violation, closes a cycle"]
    assert page.each(".figures div") == ["4files", "3imports", "1violation", "1cycle"]
    page.click("#types")
    assert page.each(".figures div") == ["4files", "2imports", "0violations", "0cycles"]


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
    assert page.each(".line > *") == [
        "src/domain/deep/bad.ts:2",
        "type ../../db/client",
        "imports ../../db/client (db), but domain may import no other layer.",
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
    page.evaluate("new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })")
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
    assert page.each(".line code") == ["pg"]


def test_a_comparison_shows_added_and_removed_lines(visit, layered):
    page = visit(layered.write({"src/ui/page.ts": "", "tools/a.ts": "import '../src/ui/page';"}), "--since", "main")
    assert page.each(".arrow.added") == ["tools → src/ui: 1 import, added"]
    page.click(".row.removed")
    assert page.each(".line.removed .place") == ["src/ui/page.ts:1"]


def test_names_stay_text(visit, repo):
    page = visit(with_odd_names(repo), "--by", "file", "--focus", "main.ts", "--focus", ODD_NAMES[1])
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


@pytest.mark.parametrize("fragment", ["#%", '#{"trail":["gone"],"grouping":"length","selected":["gone"]}'])
def test_an_outdated_link_opens_the_top(visit, layered, fragment):
    assert len(visit(layered, fragment=fragment).each(".box")) == 3


def test_an_empty_project_says_so(visit, repo):
    assert visit(repo).each("main") == ["There is nothing to draw."]
