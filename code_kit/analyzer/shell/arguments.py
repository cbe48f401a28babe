"""Sorts a command's words into options and operands."""

from collections.abc import Collection


class Arguments:
    def __init__(self, words: list[str], valued: Collection[str] = (), *, stop_at_operand: bool = False) -> None:
        """`valued` are the options that take a value. `-am x` is read as `-a` and `-m x`."""
        self.options: list[tuple[str, str]] = []
        self.operands: list[str] = []
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.options.append((word, ""))
                self.operands += rest
            elif word.startswith("--"):
                name, has_value, value = word.partition("=")
                self.options.append((name, next(rest, "") if name in valued and not has_value else value))
            elif word.startswith("-") and word != "-":
                for end, letter in enumerate(word[1:], 2):
                    takes_value = "-" + letter in valued
                    self.options.append(("-" + letter, (word[end:] or next(rest, "")) if takes_value else ""))
                    if takes_value:
                        break
            else:
                self.operands += [word, *rest] if stop_at_operand else [word]

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.options)

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names]
