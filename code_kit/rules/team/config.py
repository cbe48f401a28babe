"""The parts of a team's config, each read from its piece of the JSON document."""

from code_kit.documents import strings
from code_kit.globs import Globs
from code_kit.patterns import is_glob, searcher
from code_kit.rules.rule import Document, globs_of


class Lane:
    def __init__(self, name: str, document: Document) -> None:
        self.name = name
        self.agent: str = document["agent"]
        self.paths, self.exclude = globs_of(document, "paths"), globs_of(document, "exclude")

    def covers(self, path: str) -> bool:
        return self.paths(path) and not self.exclude(path)


class Protection:
    def __init__(self, document: Document) -> None:
        self.glob: str = document["glob"]
        self.approval: str = document["approval"]
        self.why: str | None = document.get("why")
        self.covers = Globs([self.glob])


class ShellRule:
    def __init__(self, document: Document) -> None:
        self.pattern: str = document["pattern"]
        self.why: str = document.get("why", "")
        self.lanes: list[str] = document.get("lanes", [])


class FileCommands:
    """Commands that run when certain files change: a `postEdit` entry, or a check."""

    def __init__(self, document: Document) -> None:
        self.files, self.exclude = globs_of(document, "files"), globs_of(document, "exclude")
        self.commands = strings(document["run"])

    def covers(self, path: str) -> bool:
        return self.files(path) and not self.exclude(path)


class Check(FileCommands):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.name: str = document["name"]
        self.each = strings(document["each"]) if "each" in document else None
        self.includes_dependents: bool = document.get("affected", False)
        self.owners: list[str] | None = document.get("owners")
        self.may_be_missing = document.get("ifMissing") != "fail"
        self.seconds: float = document.get("timeoutSeconds", 240)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Check) and self._document == other._document


class DesignGate:
    def __init__(self, document: Document) -> None:
        self.register: str = document["register"]
        self.how_to: str | None = document.get("howTo")
        self.screens: list[tuple[str, str | list[str]]] = [
            (it["glob"], it.get("not", [])) for it in document["screens"]
        ]

    def covers(self, path: str) -> bool:
        return any(Globs([glob])(path) and not _matches(exception, path) for glob, exception in self.screens)


def _matches(pattern: str | list[str], path: str) -> object:
    is_regex = isinstance(pattern, str) and not is_glob(pattern)
    return searcher(str(pattern))(path) if is_regex else Globs(strings(pattern))(path)
