import pytest
from browser import CHROMIUM, Browser


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("chromium is not on the PATH")
    started = Browser(tmp_path_factory.mktemp("chromium"))
    yield started
    started.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a repository's page. No page may raise an error or ask for anything but itself."""
    page = tmp_path / "graph.html"

    def open_page(repo, *arguments, fragment="", size=(1400, 800)):
        page.write_text(repo.run("graph", "--format", "html", *arguments).stdout, "utf-8")
        browser.resize(*size)
        browser.open(page.as_uri() + fragment)
        browser.call("Page.resetNavigationHistory")
        return browser

    yield open_page
    browser.evaluate("0")
    assert not browser.events("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
    assert {event["request"]["url"] for event in browser.events("Network.requestWillBeSent")} == {page.as_uri()}


@pytest.fixture
def tangled(layered):
    return layered.write({"src/domain/deep/bad.ts": "\nimport type { client } from '../../db/client';"})
