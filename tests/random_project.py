"""Hypothesis strategies for a small project whose files compete for the same specifiers."""

from hypothesis import strategies as st

SOURCES = [
    *("src/domain/a.ts", "src/domain/a.tsx", "src/domain/a/index.ts", "src/domain/b.ts"),
    *("src/db/a.ts", "src/db/index.ts", "src/db/b.js", "src/ui/a.ts", "src/util/index.ts", "src/util/a.ts"),
    *("packages/p/src/index.ts", "packages/p/source/index.ts", "packages/p/src/a.ts", "packages/p/dist/index.js"),
    *("src/db/b.d.ts", "src/util/a.ios.ts", "src/ui/a.scss", "src/db/_a.scss"),
]
SPECIFIERS = [
    "./a",
    "./b.js",
    ".",
    "../db",
    "../db/a",
    "../db/b",
    "../util/a",
    "../domain/a",
    "../ui/a",
    "../util",
    "@x/a",
    "p",
    "p/a",
    "pg",
    "fs",
]
FORMS = [
    *("import {{ x }} from '{}';", "import type {{ x }} from '{}';", "export * from '{}';", "// import '{}';"),
    *("export {{ x }} from '{}';", "const y = import('{}');", "export const x = require('{}');"),
    *("import {{ T }} from '{}';", "import {{ T }} from '{}';", "import {{ type U }} from '{}';", "@use '{}';"),
    *("module.exports = require('{}');", "const z = () => require('{}');", "import(`{}/${{name}}`);"),
    *("import.meta.glob('{}/**', {{ eager: true }});", "require.context('{}', false);"),
]
# The first and the last line of a script. They change what its imports load, and none of the imports.
OPENINGS = ["", "", "'use client';", "'use server';"]
ENDINGS = ["let t: T;", "let t: T = T;", "class C { @D t: T }", ""]
SETTINGS = {
    "tsconfig.json": [{"extends": "./base"}, {"compilerOptions": {"paths": {"@x/*": ["./src/db/*"]}}}, "{"],
    "src/tsconfig.json": [
        {"extends": "../tsconfig.json", "compilerOptions": {option: True}}
        for option in ("verbatimModuleSyntax", "emitDecoratorMetadata")
    ],
    "base.json": [{"compilerOptions": {"paths": {"@x/*": [f"./src/{name}/*"]}}} for name in ("ui", "domain")],
    "package.json": [
        {"workspaces": ["packages/*"]},
        {"workspaces": ["packages/*"], "dependencies": {"p": "^2", "pg": "1"}},
        {"workspaces": ["packages/*"], "dependencies": {"react-native": "1"}},
    ],
    "packages/p/package.json": [
        {"name": "p", "version": "1.0.0", "main": "dist/index.js"},
        {"name": "p", "main": "dist/index.js", "browser": "src/a.ts"},
        {"name": "p", "exports": {"./*": "./src/*.ts"}},
    ],
    "packages/p/tsconfig.json": [{"compilerOptions": {"outDir": "dist", "rootDir": "source"}}],
    ".gitignore": ["dist\n", "b.js\n"],
}
CONFIG = {
    "layers": [
        {
            "name": "domain",
            "paths": ["src/domain/**"],
            "mayImport": [],
            "mayImportTypes": ["ui"],
            "denyPackages": ["pg"],
        },
        {"name": "db", "paths": ["src/db/**", "packages/p/src/**"], "mayImport": ["domain"]},
        {"name": "ui", "paths": ["src/ui/**"], "mayImport": ["domain"]},
    ],
    "modules": [{"paths": ["packages/*"], "public": ["src/index.ts"]}],
    "undeclaredPackages": {"paths": ["src/db/**"]},
}
TRANSITIVE_CONFIG = CONFIG | {
    "layers": [
        *CONFIG["layers"][:2],
        CONFIG["layers"][2] | {"mustNotReach": {"layers": ["db"], "packages": ["node:fs"]}},
    ],
    "cycles": {},
}

paths = st.sampled_from(SOURCES)
bodies = st.lists(st.builds(str.format, st.sampled_from(FORMS), st.sampled_from(SPECIFIERS)), max_size=4)
frames = st.tuples(st.sampled_from(OPENINGS), st.sampled_from(ENDINGS))


def framed(body, frame):
    return "\n".join([frame[0], *body, frame[1]])


scripts = st.builds(framed, bodies, frames)
settings_files = st.sampled_from([(path, content) for path, contents in SETTINGS.items() for content in contents])
projects = st.builds(
    lambda sources, settings: sources | dict(settings),
    st.dictionaries(paths, scripts, min_size=6),
    st.lists(settings_files, min_size=3, max_size=8),
)

# Few files that all import each other, so that a change in what loads is likely to make or break a cycle or a chain.
DENSE = ["src/ui/a.ts", "src/util/a.ts", "src/util/index.ts", "src/db/a.ts"]
_targets = st.sampled_from(["../ui/a", "../util/a", "../util", "../db/a"])
_dense_bodies = st.builds(
    lambda first, second: [f"import {{ T }} from '{first}';", f"import '{second}';"], _targets, _targets
)
dense_projects = st.fixed_dictionaries(dict.fromkeys(DENSE, st.builds(framed, _dense_bodies, frames)))
