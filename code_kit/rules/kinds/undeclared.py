"""`undeclaredPackages`: a file imports only the packages that its nearest package.json lists."""

from collections.abc import Iterator

from code_kit.analyzer.languages import DECLARATIONS
from code_kit.index.graph.graph import Graph
from code_kit.paths import join, parent
from code_kit.rules.config.model import Config
from code_kit.rules.violation import Violation, violation_of


def violations(graph: Graph, config: Config) -> Iterator[Violation]:
    rule, project = config.undeclared, graph.project
    if not rule:
        return
    # A name with a colon is a runtime's or a bundler's own, and no package.json can list it.
    for found in graph.imports("package IS NOT NULL AND NOT instr(package, ':')"):
        name = found.package or ""
        owner = graph.linker.resolver.packages.nearest(parent(project.prefix + found.source))
        if owner and (name in owner.dependencies or name == owner.name):
            continue
        is_type = found.type_only or found.source.endswith(DECLARATIONS)
        if owner and is_type and "@types/" + name.lstrip("@").replace("/", "__") in owner.dependencies:
            continue
        if rule.covers(found.source):
            manifest = project.from_root(join(owner.folder, "package.json")) if owner else "package.json"
            message = f"imports {found.specifier}, but {manifest} does not list {name}."
            advice = f"Add {name} to the dependencies in {manifest}, or use a package that it lists."
            yield violation_of(rule, "undeclared", found, message, advice, by_package=True)
