import random
from collections import Counter

import pytest
from question_support import importing

from code_kit.index.project import locate
from code_kit.index.snapshots.worktree import working_tree
from code_kit.index.workspace import ask_once
from code_kit.rules.config.loading import parse_config
from code_kit.rules.config.model import NO_RULES
from code_kit.rules.drafting.draft import draft_config
from code_kit.rules.drafting.storage import draft_text
from code_kit.rules.judge import judge


def folders(layout, size=4):
    """Files for a map of each folder to those that it imports."""
    return {
        f"{folder}/f{n}.ts": importing(*("../" * (folder.count("/") + 1) + f"{other}/f{n}" for other in imported))
        for folder, imported in layout.items()
        for n in range(size)
    }


def packages(*places):
    return {f"{place}/package.json": {"name": place} for place in places}


def drafted(repo, files):
    """What each layer may import. Checks that the draft is valid, and that the judge agrees with its figures."""
    project = locate(repo.write(files).root)
    tree = working_tree(project)

    def work(workspace):
        draft = draft_config(workspace.graph(NO_RULES.graph_options, tree), NO_RULES)
        config = parse_config(project, draft_text(draft.document).encode())
        found = judge(workspace.graph(config.graph_options, tree), config)
        assert {(v.entry.source, v.entry.target) for v in found} == {(i.source, i.target) for i in draft.against}
        assert draft.sizes == Counter(config.layer_of(path) for path in files if path.endswith(".ts"))
        for height, name in enumerate(draft.order):
            assert set(config.layers[name].document["mayImport"]) <= set(draft.order[:height])
        return {name: sorted(config.layers[name].document["mayImport"]) for name in draft.order}

    return ask_once(project, work)


def test_top_folders_are_ordered_and_peers_stay_apart(repo):
    files = folders({"kernel": [], "web": ["kernel"], "api": ["kernel"]}, 250)
    files["web/slip.ts"] = importing("../api/f0")
    assert drafted(repo, files) == {"kernel": [], "web": ["kernel"], "api": ["kernel"]}


def test_names_that_recur_across_packages_become_the_layers(repo):
    files = {}
    for place in (f"packages/p{n}" for n in range(5)):
        both = [f"{place}/src/neutral", "packages/p0/src/neutral"]
        files |= packages(place) | folders({both[0]: [], f"{place}/src/front": both, f"{place}/src/back": both})
    assert drafted(repo, files) == {"neutral": [], "front": ["neutral"], "back": ["neutral"]}


def test_of_many_packages_only_those_that_stand_out_get_a_layer(repo):
    layout = {f"packages/p{n}": ["packages/base"] for n in range(20)} | {"packages/base": []}
    layout |= {f"apps/a{n}": [f"packages/p{n}"] for n in range(20)}
    assert drafted(repo, folders(layout) | packages(*layout)) == {
        "base": [],
        "other-packages": ["base"],
        "apps": ["other-packages"],
    }


def test_many_equal_packages_are_cut_into_tiers(repo):
    layout = {f"packages/p{n}": [f"packages/p{n - 1}"] if n else [] for n in range(90)}
    assert drafted(repo, folders(layout, 1) | packages(*layout)) == {
        "base-packages": [],
        "middle-packages": ["base-packages"],
        "other-packages": ["middle-packages"],
    }


def test_folders_that_import_each_other_share_a_layer(repo):
    layout = {
        "src/lib": [],
        "src/hooks": ["src/views", "src/lib"],
        "src/views": ["src/hooks"],
        "src/app": ["src/views"],
    }
    assert drafted(repo, folders(layout, 8)) == {"lib": [], "hooks-and-views": ["lib"], "app": ["hooks-and-views"]}


def test_tests_sit_on_top_but_a_feature_called_test_is_code(repo):
    files = folders({"core": [], "spec": ["core"], "ui": ["spec"], "core/__tests__": ["ui"]})
    assert drafted(repo, files | {"core/a.test.ts": importing("../ui/f0")}) == {
        "core": [],
        "spec": ["core"],
        "ui": ["spec"],
        "tests": ["core", "spec", "ui"],
    }


def test_tests_that_would_be_most_of_the_project_are_split(repo):
    layers = drafted(repo, folders({"core": [], "test/apps/a": ["core"], "test/apps/b": ["core"], "test/unit": []}))
    assert sorted(layers) == ["core", "test-apps", "tests"]


def test_folder_names_stay_text(repo):
    layout = {"!{a,b}": [], "(shop) [id]": ["!{a,b}"], "st*r": [], ".x": [], "x": []}
    assert sorted(drafted(repo, folders(layout))) == ["!{a,b}", "(shop) [id]", "st*r", "x", "x-2"]


@pytest.mark.parametrize("seed", range(12))
def test_any_tree_gets_a_valid_draft_of_at_most_twelve_layers(repo, seed):
    chance = random.Random(seed)
    words = ["src", "lib", "ui", "test", "core", "a", "b", "c", "d", "e", "f", "g", "h", "i"][: chance.randint(4, 14)]
    places = sorted({"/".join(chance.choices(words, k=chance.randint(1, 4))) for _ in range(40)})
    layout = {place: chance.sample(places[: n + 2], min(n, 2)) for n, place in enumerate(places)}
    assert len(drafted(repo, folders(layout, 2) | packages(*chance.sample(places, 6)))) <= 12
