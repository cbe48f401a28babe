import pytest
from lsp_support import Window


@pytest.fixture
def window(layered):
    window = Window(layered)
    yield window
    window.close(*window.texts).notice_disk()
