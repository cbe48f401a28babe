import pytest


@pytest.fixture
def monorepo(repo):
    files = ["server/index.ts", "server/models/Document.ts", "server/models/User.ts", "app/models/Document.ts"]
    files += ["plugins/a/x.ts", "plugins/b/x.ts", "libs/tools/src/a.ts", "libs/tools/index.ts", "libs/other/a.ts"]
    repo.write(dict.fromkeys(files, "") | {"libs/tools/package.json": {"name": "@shop/utils"}})
    return repo.write({"server/models/Document.ts": "import './User';\n" * 46 + "import 'pg';"})


def place(page):
    return page.each("#trail button")[1:], page.each("h1")[0]


def steps(page):
    return page.evaluate("history.length")


def test_back_undoes_one_step_at_a_time(visit, monorepo):
    page = visit(monorepo, "--by", "package")
    visited = []
    for name in ("@shop/utils,", "libs/tools/src,", "libs/tools/src/a.ts"):
        visited.append(place(page))
        page.click_at(*page.centre(f".box[title^='{name}']"), times=2)
    assert place(page) == (["@shop/utils", "src"], "libs/tools/src/a.ts")
    page.click("#show-matrix")
    page.back()
    assert page.each(".box[aria-pressed=true] .name") == ["a.ts"]
    for expected in reversed(visited):
        page.back()
        assert place(page) == expected


def test_back_leaves_a_violation_and_links_to_what_is_shown_add_no_step(visit, tangled):
    page = visit(tangled)
    page.click(".row.violation")
    page.click(".line .place .link")
    for link in (".line .place .link", ".box", ".box", ".line .place .link"):
        page.click(link)
    assert steps(page) == 3
    page.back()
    assert place(page) == ([], "src/domain → src/db")
    page.back()
    assert place(page) == ([], "repo")


def test_search_finds_packages_whole_folders_and_pasted_places(visit, monorepo):
    page = visit(monorepo)

    def found(query):
        page.search(query)
        page.press("Enter")
        return page.each("h1")[0]

    assert page.each(".box[title^='server/*']", "element.title") == ["server/*, 1 file"]
    for query, folder, size in [("server", "server", 3), ("plugins", "plugins", 2), ("./libs/tools/", "libs/tools", 2)]:
        assert (found(query), page.each(".figures div")[0]) == (folder, f"{size}files")
    assert found("@shop/utils") == "@shop/utils"
    assert page.each(".box[aria-pressed=true]", "element.title") == ["@shop/utils, 2 files"]
    assert found("pg") == "pg"
    assert page.each(".line .place") == ["server/models/Document.ts:47"]
    path = "server/models/Document.ts"
    windows = path.replace("/", "\\")
    for query in ("Document.ts:47", f"/home/me/repo/{path}:47:8", f"{windows}(47,8)", "Document.ts#L47"):
        assert found("User") == "server/models/User.ts"
        assert found(query) == path
        assert page.each("[aria-label='Line 47'] code") == ["pg"]
    page.back()
    assert page.each("#search", "element.value") == ["Document.ts#L47"]


def test_a_long_list_keeps_its_place_through_a_resize_and_back(visit, repo):
    page = visit(
        repo.write({f"f{number}.ts": "import './base';" for number in range(60)} | {"base.ts": ""}), "--by", "file"
    )
    page.click("[title^='base.ts']")
    page.click("[aria-label='Imported by'] .more")
    page.evaluate("document.querySelector('aside').scrollTo(0, 900)")
    position = "[element.querySelectorAll('.line').length, element.scrollTop]"
    focus = page.evaluate("document.activeElement.textContent")
    page.resize(1100, 800)
    assert page.each("aside", position) == [[60, 900]]
    assert page.evaluate("document.activeElement.textContent") == focus == "f16.ts:1"
    page.click(".line .place .link")
    page.back()
    assert page.each("aside", position) == [[60, 900]]
    page.each("[title='f7.ts']", "element.focus()")
    page.resize(1300, 800)
    assert page.evaluate("document.activeElement.title") == "f7.ts"
    assert page.each(".diagram", "element.offsetWidth") == page.each("main", "element.clientWidth")
