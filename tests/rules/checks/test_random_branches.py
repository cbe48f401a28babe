"""Whatever else a branch does, it gets no forbidden import past the gate. Without that import it is not refused."""

import json
import random

import pytest
from gate_support import verdict
from support import CONFIG

from code_kit.errors import UserError


class Project:
    """A project that is written out anew after each change, so that its specifiers follow every rename."""

    def __init__(self, chance):
        self.chance = chance
        self.folders = {"low": "src/low", "high": "src/high"}
        self.names = {"low": "rules", "high": "client"}
        self.layers = {"low": {"name": "low", "mayImport": []}, "high": {"name": "high", "mayImport": ["low"]}}
        self.more_config = {}
        self.files = {
            "tsconfig.json": {"extends": "./base.json"},
            "base.json": {"compilerOptions": {"paths": {"@app/*": ["./src/*"]}}},
        }
        self.globs = {}
        self.way = self.importer = None
        self.barrel_encoding = "utf-8"

    def rename_folder(self):
        layer = self.chance.choice(["low", "high"])
        self.folders[layer] = self.chance.choice([f"src/{layer}-renamed", f"src/deep/{layer}"])

    def rename_file(self):
        self.names[self.chance.choice(["low", "high"])] += "-renamed"

    def rename_layer(self):
        self.layers["low"]["name"], self.layers["high"]["mayImport"] = "core", ["core"]

    def widen(self):
        layer = self.chance.choice([{"mayImport": ["high"]}, {"mode": "warn"}, {"exclude": ["**/*.ts"]}, {}])
        config = self.chance.choice(
            [{"ignore": ["src"]}, {"exceptions": [{"from": "**"}]}, {"importAliases": {"@app": "src"}}]
        )
        self.layers["low"] |= layer
        self.more_config |= {} if layer else config

    def break_settings(self):
        self.files[self.chance.choice(["tsconfig.json", "base.json"])] = self.chance.choice(
            [None, '{"a": 1 "b": 2}', "{}"]
        )

    def break_barrel(self):
        self.barrel_encoding = "utf-16"

    def forget_glob(self):
        layer = self.chance.choice(["low", "high"])
        self.globs[layer], self.folders[layer] = f"src/{layer}", f"src/{layer}-forgotten"

    def add_forbidden_import(self):
        self.way = self.chance.choice(["relative", "alias", "barrel"])
        self.importer = self.chance.choice(["existing", "new"])

    def write(self, repo):
        low, high = (f"{self.folders[layer]}/{self.names[layer]}" for layer in ("low", "high"))
        up = "../" * self.folders["low"].count("/")
        specifiers = {"relative": up + high[4:], "alias": "@app" + high[3:], "barrel": up + "index"}
        forbidden = f"import {{ client }} from '{specifiers[self.way]}';\n" if self.way else ""
        layers = [layer | {"paths": [self.globs.get(key, self.folders[key])]} for key, layer in self.layers.items()]
        files = {
            CONFIG: json.dumps({"version": 1, "layers": layers, **self.more_config}),
            f"{low}.ts": (forbidden if self.importer == "existing" else "") + body("rule"),
            f"{self.folders['low']}/new.ts": forbidden if self.importer == "new" else None,
            f"{high}.ts": f"import '{'../' * high.count('/')}{low}';\nexport const client = 1;\n" + body("query"),
            "src/index.ts": f"export * from './{high[4:]}';\n".encode(self.barrel_encoding),
            **self.files,
        }
        for path in [*repo.root.glob("src/**/*.ts"), *repo.root.glob("*.json")]:
            path.unlink()
        return repo.write({path: content for path, content in files.items() if content is not None})


def body(word):
    return "".join(f"export const {word}{number} = {number};\n" for number in range(12))


def passes(repo):
    try:
        return verdict(repo).passes
    except UserError:
        return False


@pytest.mark.parametrize("seed", range(8))
def test_no_branch_gets_a_forbidden_import_past_the_gate(repo, seed):
    chance = random.Random(seed)
    Project(chance).write(repo).commit().git("switch", "-qc", "feature")
    for _ in range(10):
        project = Project(chance)
        harmless = [project.rename_folder, project.rename_file, project.rename_layer, project.widen]
        for change in chance.choices(harmless, k=chance.randint(0, 4)):
            change()
        assert passes(project.write(repo)), repr(vars(project))
        project.add_forbidden_import()
        for change in chance.sample(
            [project.break_settings, project.break_barrel, project.forget_glob], chance.randint(0, 2)
        ):
            change()
        assert not passes(project.write(repo)), repr(vars(project))
