import posixpath
import random
from collections import Counter
from itertools import pairwise

import pytest
from question_support import importing

from code_kit.index.project import locate
from code_kit.index.snapshots.worktree import working_tree
from code_kit.index.workspace import ask_once
from code_kit.rules.config.loading import parse_config
from code_kit.rules.config.model import NO_RULES, Config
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


def workspace_of(needs, size=2):
    """Packages named after their folders. Each lists and imports those that it needs."""
    files = {"package.json": {"workspaces": sorted({place.rpartition("/")[0] + "/*" for place in needs})}}
    for place, needed in needs.items():
        names = [other.rpartition("/")[2] for other in (place, *needed)]
        files[f"{place}/package.json"] = {"name": names[0], "dependencies": dict.fromkeys(names[1:], "workspace:*")}
    return files | folders(needs, size)


def draft_of(repo, files):
    """Checks that the draft is valid, and that the judge agrees with its figures."""
    project = locate(repo.write(files).root)
    tree = working_tree(project)

    def work(workspace):
        draft = draft_config(workspace, tree, NO_RULES)
        config = parse_config(project, draft_text(draft.document).encode())
        found = judge(workspace.graph(config.graph_options, tree), config)
        assert [violation.entry for violation in found] == [violation.entry for violation in draft.against]
        assert draft.sizes == Counter(config.layer_of(path) for path in files if path.endswith(".ts"))
        assert all(draft.sizes[name] for name in draft.order)
        for height, name in enumerate(draft.order):
            assert set(config.layers[name].document["mayImport"]) <= set(draft.order[:height])
        return draft

    return ask_once(project, work)


def drafted(repo, files):
    """What each layer may import."""
    return {layer["name"]: sorted(layer["mayImport"]) for layer in draft_of(repo, files).document["layers"]}


def broken_by(repo, draft, files):
    """The importers that break a draft once some files are added, each with the rule."""
    project, config = locate(repo.write(files).root), Config(draft.document)
    found = ask_once(project, lambda workspace: judge(workspace.graph(config.graph_options), config))
    return {violation.entry.source: violation.entry.rule for violation in found}


def import_from(source, target):
    """A new file in one folder that imports another folder."""
    return {f"{source}/to-{target.replace('/', '-')}.ts": importing(posixpath.relpath(f"{target}/f0", source))}


def test_top_folders_are_ordered_and_peers_stay_apart(repo):
    files = folders({"kernel": [], "web": ["kernel"], "api": ["kernel"]}, 250)
    files["web/slip.ts"] = importing("../api/f0")
    assert drafted(repo, files) == {"kernel": [], "web": ["kernel"], "api": ["kernel"]}


def test_a_lower_layer_may_be_imported_through_a_barrel_in_no_layer(repo):
    files = folders({"kernel": [], "web": ["kernel"]}, 40) | folders({"samples": ["web"]}, 40)
    files |= {"index.ts": "export * from './kernel/f0';", "samples/first.ts": "import * as all from '../index';"}
    assert drafted(repo, files) == {"kernel": [], "web": ["kernel"], "samples": ["kernel", "web"]}


def test_names_that_recur_across_packages_become_the_layers(repo):
    files = {}
    for place in (f"packages/p{n}" for n in range(5)):
        both = [f"{place}/src/neutral", "packages/p0/src/neutral"]
        files |= packages(place) | folders({both[0]: [], f"{place}/src/front": both, f"{place}/src/back": both})
    assert drafted(repo, files) == {"neutral": [], "front": ["neutral"], "back": ["neutral"]}


def test_a_name_that_recurs_less_often_becomes_a_layer_too(repo):
    files = {}
    for n in range(80):
        place = f"packages/p{n}"
        layout = {f"{place}/neutral": [], f"{place}/front": ["packages/p0/neutral"]}
        if n < 3:
            layout[f"{place}/desktop"] = [f"{place}/front"]
        files |= packages(place) | folders(layout, 1)
    assert drafted(repo, files) == {"neutral": [], "front": ["neutral"], "desktop": ["front"]}


def test_the_projects_of_nx_are_packages(repo):
    layout = {"libs/ui": [], "apps/a": ["libs/ui"], "apps/b": ["libs/ui"], "libs/data": []}
    draft = draft_of(repo, folders(layout) | {f"{place}/project.json": {} for place in layout})
    assert [rule["paths"] for rule in draft.document["modules"]] == [["apps/*"]]


def test_of_many_packages_only_those_that_stand_out_get_a_layer(repo):
    layout = {f"packages/p{n}": ["packages/base"] for n in range(20)} | {"packages/base": []}
    layout |= {f"apps/a{n}": [f"packages/p{n}"] for n in range(20)}
    assert drafted(repo, folders(layout) | packages(*layout)) == {
        "base": [],
        "packages": ["base"],
        "apps": ["packages"],
    }


def test_many_equal_folders_are_cut_into_tiers(repo):
    layout = {f"src/p{n}": [f"src/p{n - 1}"] if n else [] for n in range(90)}
    assert drafted(repo, folders(layout, 1)) == {"base-src": [], "middle-src": ["base-src"], "src": ["middle-src"]}


SHOP = {
    "packages/constants": [],
    "packages/utils": ["packages/constants"],
    "packages/ui": ["packages/utils"],
    "apps/web": ["packages/ui"],
    "apps/admin": ["packages/ui", "packages/constants"],
}


def test_each_package_lies_above_what_it_needs_and_apps_are_independent(repo):
    draft = draft_of(repo, workspace_of(SHOP))
    assert (draft.order, draft.against) == (["constants", "utils", "ui", "apps"], [])
    added = import_from("packages/constants", "packages/ui") | import_from("apps/web", "apps/admin")
    added |= import_from("apps/new", "apps/web") | import_from("apps/web", "packages/constants")
    assert broken_by(repo, draft, added) == {
        "packages/constants/to-packages-ui.ts": "layer",
        "apps/web/to-apps-admin.ts": "module",
        "apps/new/to-apps-web.ts": "module",
    }


def test_a_manifest_outweighs_the_imports_and_allows_what_is_not_imported_yet(repo):
    files = workspace_of(SHOP) | {f"packages/ui/f{n}.ts": "" for n in range(2)}
    assert drafted(repo, files | import_from("packages/utils", "packages/ui"))["ui"] == ["utils"]


def test_a_development_dependency_allows_nothing(repo):
    manifest = {"name": "constants", "devDependencies": {"ui": "*"}}
    assert drafted(repo, workspace_of(SHOP) | {"packages/constants/package.json": manifest})["constants"] == []


def test_an_app_that_imports_another_by_mistake_stays_independent_and_one_that_is_listed_does_not(repo):
    files = workspace_of(SHOP | {"apps/kit": [], "apps/docs": ["apps/kit"]}) | import_from("apps/web", "apps/admin")
    against = draft_of(repo, files).against
    assert [(found.entry.rule, found.entry.source) for found in against] == [("module", "apps/web/to-apps-admin.ts")]


def test_packages_that_import_each_other_a_lot_share_a_layer(repo):
    needs = SHOP | {"packages/utils": ["packages/constants", "packages/ui"]}
    draft = draft_of(repo, workspace_of(needs, 5))
    assert (draft.order, draft.against) == (["constants", "ui-and-utils", "apps"], [])


def test_groups_of_packages_stay_whole_despite_some_mistakes(repo):
    groups = ["base", "data", "logic", "ui", "pages"]
    needs = {f"libs/{group}/{group}{n}": [] for group in groups for n in range(5)}
    for lower, upper in pairwise(groups):
        needs |= {f"libs/{upper}/{upper}{n}": [f"libs/{lower}/{lower}{m}" for m in range(5)] for n in range(5)}
    files = workspace_of(needs, 10)
    for n in range(4):
        files |= import_from(f"libs/base/base{n}", "libs/ui/ui0")
    draft = draft_of(repo, files)
    assert (draft.order, len(draft.against)) == (groups, 4)


@pytest.mark.parametrize("seed", range(40, 50))
def test_packages_without_a_cycle_get_a_draft_that_nothing_breaks(repo, seed):
    chance = random.Random(seed)
    holders = ["packages", "packages/core", "packages/plugins", "tools", "apps"][: chance.randint(1, 5)]
    places = [f"{chance.choice(holders)}/p{n}" for n in range(chance.randint(5, 60))]
    needs = {place: chance.sample(places[:n], min(n, chance.randint(0, 3))) for n, place in enumerate(places)}
    draft = draft_of(repo, workspace_of(needs, 1))
    assert draft.against == [] and 2 <= len(draft.order) <= 12 and not draft.sizes[None]


def test_layered_code_may_not_import_a_new_folder_in_no_layer(repo):
    files = folders({"core": [], "routes": ["core"]}, 60) | {"core/a.test.ts": "", "vendor/f0.ts": "", "setup.ts": ""}
    draft = draft_of(repo, files | import_from("core", "vendor") | {"core/start.ts": importing("../setup")})
    assert (draft.order, draft.against) == (["core", "routes", "tests"], [])
    added = import_from("core", "glue") | import_from("routes", "not-yet") | {"glue/f0.ts": importing("../routes/f0")}
    harmless = {"vendor/new.ts": "", "glue/a.png": "", "core/b.ts": importing("../vendor/new", "../glue/a.png", "pg")}
    harmless["core/b.test.ts"] = importing("../glue/f0")
    assert broken_by(repo, draft, added | harmless) == {"core/to-glue.ts": "forbid", "routes/to-not-yet.ts": "forbid"}


def test_the_packages_of_one_layer_keep_their_order(repo):
    group = {"packages/cart/model": [], "packages/cart/store": ["packages/cart/model"]}
    group |= {f"packages/cart/{name}": ["packages/cart/store"] for name in ("page", "badge")}
    draft = draft_of(repo, workspace_of(SHOP, 8) | workspace_of(SHOP | group, 2))
    assert "cart" in draft.order
    pairs = [("model", "badge"), ("store", "page"), ("page", "badge"), ("page", "model")]
    added = {}
    for source, target in pairs:
        added |= import_from(f"packages/cart/{source}", f"packages/cart/{target}")
    assert list(map(broken_by(repo, draft, added).get, added)) == ["forbid", "forbid", "module", None]


def test_assets_do_not_count_against_the_layers(repo):
    files = folders({"core": [], "routes": ["core"]}) | {f"routes/assets/{n}.png": "" for n in range(9)}
    files["core/logos.ts"] = importing(*(f"../routes/assets/{n}.png" for n in range(9)))
    draft = draft_of(repo, files)
    assert (draft.order, draft.against) == (["core", "routes"], [])
    added = {"routes/new.webp": "", "core/new.ts": importing("../routes/new.webp")} | import_from("core", "routes")
    assert broken_by(repo, draft, added) == {"core/to-routes.ts": "layer"}


def test_a_loader_of_plugins_may_load_new_ones_too(repo):
    files = folders({"core": [], "plugins/a": ["core"]}) | {f"plugins/p{n}/index.ts": "" for n in range(5)}
    draft = draft_of(repo, files | {"core/load.ts": "import.meta.glob('../plugins/*/index.ts');"})
    assert (draft.order[0], draft.against) == ("core", [])
    added = {"plugins/new/index.ts": ""} | import_from("core", "plugins/a")
    assert broken_by(repo, draft, added) == {"core/to-plugins-a.ts": "layer"}


def test_generated_code_belongs_to_no_layer(repo):
    files = folders({"core": [], "routes": ["core"]}) | {".gitignore": "generated/"}
    draft = draft_of(repo, files | {"core/db.ts": importing("../routes/generated/client")})
    assert (draft.order, draft.against) == (["core", "routes"], [])


def test_apps_with_the_same_folders_are_not_divided_by_them(repo):
    files = {}
    for app in ("apps/a", "apps/b", "apps/c"):
        files |= packages(app) | folders({f"{app}/lib": ["shared"], f"{app}/pages": [f"{app}/lib"], "shared": []})
    draft = draft_of(repo, files)
    assert list(broken_by(repo, draft, import_from("apps/a/pages", "apps/b/lib")).values()) == ["layer"]


def test_types_that_go_upwards_are_allowed_and_values_are_not(repo):
    files = workspace_of(SHOP) | {f"packages/utils/t{n}.ts": "import type { A } from '../ui/f0';" for n in range(30)}
    draft = draft_of(repo, files | {"packages/constants/globals.d.ts": importing("../ui/f0")})
    types = {layer["name"]: layer.get("mayImportTypes") for layer in draft.document["layers"]}
    assert (types, draft.against) == ({"constants": ["ui"], "utils": ["ui"], "ui": None, "apps": None}, [])
    assert list(broken_by(repo, draft, import_from("packages/utils", "packages/ui")).values()) == ["layer"]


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
