"""The shortest ways from some starts to each node, and from each node to some ends."""

from collections import defaultdict
from collections.abc import Callable, Iterable

_Way = dict[str, str | None]


class Ways:
    """It holds the nodes that lie on a way from a start to an end. Of equally short ways, it takes the first."""

    def __init__(self, starts: list[str], onward: Callable[[str], list[str]], is_end: Callable[[str], bool]) -> None:
        self._onward: dict[str, list[str]] = {}
        self.before: _Way = dict.fromkeys(starts)
        """The node before each, on its way from a start."""
        sources = defaultdict(list)
        for node in (queue := list(starts)):
            self._onward[node] = onward(node)
            for following in self._onward[node]:
                sources[following].append(node)
                if following not in self.before:
                    self.before[following] = node
                    queue.append(following)
        self.end_of = {node: node for node in self._onward if is_end(node)}
        """The nearest."""
        self.after: _Way = dict.fromkeys(self.end_of)
        """The node after each, on its way to that end."""
        for node in (queue := list(self.end_of)):
            for source in sources[node]:
                if source not in self.after:
                    self.after[source], self.end_of[source] = node, self.end_of[node]
                    queue.append(source)

    def following(self, node: str) -> list[str]:
        """All that come next on some way."""
        return list(filter(self.after.__contains__, self._onward[node]))

    def through(self, nodes: Iterable[str]) -> set[str]:
        """Those on the shortest way through each edge of some nodes."""
        found: set[str] = set()
        nodes = list(nodes)
        for way, firsts in ((self.before, nodes), (self.after, [it for node in nodes for it in self.following(node)])):
            seen: set[str] = set()
            node: str | None
            for node in firsts:
                while node and node not in seen:
                    seen.add(node)
                    node = way[node]
            found |= seen
        return found
