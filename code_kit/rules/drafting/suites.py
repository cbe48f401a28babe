"""Tells the tests from the code, by the names that test runners look for."""

import re
from collections import Counter, defaultdict

from code_kit.index.algorithms.ordering import Pair
from code_kit.paths import parent, upwards
from code_kit.rules.drafting.layer import MAX_SHARE, STRAY_IMPORTS, DraftLayer, either, literal, names_for

_FOLDERS = "tests?|specs?|e2e|__(?:tests|mocks|fixtures|testfixtures)__|(?:integration|e2e)-tests"
_MARKER = re.compile(rf"(?:^|/)({_FOLDERS})/|\.((?:\w+-)?(?:test|spec)|test-d|stories|cy)\.(?=[^/]*$)")


def find_suites(files: list[str], imports: list[Pair], packages: set[str]) -> list[DraftLayer]:
    """The layer of tests, if there are any; or two, if one would be most of the project."""
    marked = {path: match for path in files if (match := _MARKER.search(path))}
    # A package or a feature can be called `test` or `spec` too. What gives it away is that other code imports it.
    folder_of = {path: path[: match.end(1)] for path, match in marked.items() if match[1]}
    sizes = Counter(folder_of.values())
    used = Counter(folder_of[target] for source, target in imports if target in folder_of and source not in marked)
    features = sorted(
        folder
        for folder, count in used.items()
        if count > STRAY_IMPORTS and (folder in packages or count > sizes[folder] / 2)
    )
    tests = {path: match for path, match in marked.items() if folder_of.get(path) not in features}
    if not tests:
        return []
    folders, suffixes = ({match[group] for match in tests.values() if match[group]} for group in (1, 2))
    paths = [glob.format(either(words)) for glob, words in (("**/*.{}.*", suffixes), ("**/{}/**", folders)) if words]
    exclude = tuple(literal(folder) + "/**" for folder in features)
    everything = DraftLayer(["tests", "all-tests"], paths, tests, exclude, is_tests=True)
    return _split_if_large(everything, int(MAX_SHARE * len(files)))


def _split_if_large(suite: DraftLayer, most: int) -> list[DraftLayer]:
    """Splits off the largest folder of tests that fits, if the suite does not."""
    if len(suite.files) <= most:
        return [suite]
    below = defaultdict(list)
    for path in suite.files:
        for folder in upwards(parent(path)):
            below[folder].append(path)
    fitting = [
        folder
        for folder, paths in below.items()
        if len(suite.files) - most <= len(paths) <= most and _MARKER.search(folder + "/")
    ]
    if not fitting:
        return [suite]
    folder = max(fitting, key=lambda folder: (len(below[folder]), -len(folder)))
    names = names_for(folder)
    part = DraftLayer(names[1:] or names, [literal(folder) + "/**"], below[folder], is_tests=True)
    return [part, suite._replace(files=set(suite.files).difference(part.files))]
