"""One rule of `cycles`: which imports make a cycle, and between what."""

from code_kit.analyzer.loads import EAGER, LAZY, NEVER
from code_kit.index.queries.followed import Followed
from code_kit.index.queries.groups import DEFAULT_DEPTH
from code_kit.rules.rule import Document, Rule


class CycleRule(Rule):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.by: str = document.get("by", "file")
        self.depth = int(document.get("depth", DEFAULT_DEPTH))
        self.followed = Followed.of(
            document.get("loads", [EAGER]), with_type_only=document.get("typeOnly") is not False
        )
        self.reports_types = "typeOnly" not in document
        words = {"file": [], "folder": [f"by folder {self.depth}"]}.get(self.by, [f"by {self.by}"])
        if self.followed != Followed():
            words.append(f"through {'+'.join(self.followed.loads)}")
        if not self.followed.with_type_only:
            words.append("without types")
        self.name = " ".join(words)
        """What the baseline knows it by. An entry for one sort of cycle does not excuse another."""

    @property
    def advice(self) -> str:
        ways = [] if self.followed.takes_types else ["`import type`"]
        if LAZY not in self.followed.loads:
            ways.append("`import()`")
        other = f"load one side with {' or '.join(ways)}" if ways else "pass it in"
        return f"Move what both sides need to a {self.by} of its own, or {other}."

    @property
    def imports_in_words(self) -> str:
        """Empty for the default."""
        if self.followed == Followed():
            return ""
        unloaded = "types" if self.followed.with_type_only else "the imports that the compiler drops"
        words = {EAGER: "eager imports", LAZY: "import()", NEVER: unloaded}
        others = " and ".join(words[way] for way in self.followed.loads if way != EAGER)
        return f", counting {others} too" if EAGER in self.followed.loads else f", counting only {others}"
