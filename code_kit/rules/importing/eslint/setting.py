"""One rule of a printed config."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from code_kit.documents import field
from code_kit.rules.importing.reading import ToolFile
from code_kit.rules.importing.shapes import as_list
from code_kit.rules.importing.translation import DraftedRule, Translation


class Setting(NamedTuple):
    name: str
    mode: str
    options: list[Any]
    file: ToolFile
    translation: Translation

    @property
    def first_option(self) -> Any:
        return self.options[0] if self.options else {}

    def of_same_plugin(self) -> list[Setting]:
        plugin = self.name.rpartition("/")[0]
        return [other for other in settings_in(self.file, self.translation) if other.name.startswith(plugin + "/")]

    def name_of(self, part: str) -> str:
        return f"{self.name}:{part}" if part else self.name

    @contextmanager
    def rule(self, part: str = "") -> Iterator[DraftedRule]:
        """`part` names a piece of the options that can come over on its own."""
        with self.translation.rule(self.name_of(part)) as drafted:
            drafted.mode = self.mode
            yield drafted


def settings_in(file: ToolFile, translation: Translation) -> Iterator[Setting]:
    """The rules that are on."""
    for name, value in field(file.document, "rules", dict).items():
        severity, *options = as_list(value) or ["off"]
        if severity not in ("off", 0):
            yield Setting(name, "warn" if severity in ("warn", 1) else "block", options, file, translation)
