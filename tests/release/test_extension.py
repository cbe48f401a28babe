"""The manifest of the VS Code extension agrees with the program."""

import json
import re
from pathlib import Path

from code_kit import __version__
from code_kit.analyzer.languages import WITH_IMPORTS

FOLDER = Path(__file__).parents[2] / "editors/vscode"


def test_it_has_our_version_and_needs_a_trusted_workspace():
    manifest = json.loads((FOLDER / "package.json").read_text())
    assert manifest["version"] == __version__
    assert manifest["capabilities"]["untrustedWorkspaces"]["supported"] is False


def test_it_sends_every_kind_of_file_that_has_imports():
    extensions = re.search(r"\*\.\{(.*?)\}", (FOLDER / "extension.js").read_text())[1]
    assert {f".{extension}" for extension in extensions.split(",")} == set(WITH_IMPORTS)
