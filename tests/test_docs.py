"""The docs cannot drift from the product."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from cli_reference import PAGE, commands, reference
from hook_support import Agent
from support import CONFIG, Repo

from code_kit import __version__
from code_kit.rules.config.validation import validate

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = {name: (command, context) for name, command, context in commands()}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def assert_commands_parse(text):
    for name, rest in re.findall(r"(?m)(?:^|[|(&]|uv run) *code-kit ([a-z]+)(.*)", text.replace("\\\n", " ")):
        command, context = COMMANDS[name]
        words = shlex.split(re.split(r" [#|<>&] |&&", rest + " ")[0] if rest.count('"') == 0 else rest, comments=True)
        known = {
            option for parameter in command.get_params(context) for option in parameter.opts + parameter.secondary_opts
        }
        own = words[: words.index("|")] if "|" in words else words
        assert {word.partition("=")[0].rstrip(")") for word in own if word.startswith("-")} <= known | {"--"}, (
            name,
            rest,
        )


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "Run: uv run python tests/cli_reference.py"


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_a_place_in_the_manual(name):
    example = COMMANDS[name][0].help.partition("Example")[2]
    assert f"code-kit {name}" in example
    assert_commands_parse(example)
    assert any(re.search(rf"(code-kit |`){name}\b", page.read_text("utf-8")) for page in PAGES if page != PAGE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_has_real_commands_links_and_configs(page):
    assert_commands_parse("\n".join(blocks(page, "sh")))
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / link).exists(), link
    for block in blocks(page, "json"):
        if '"version"' in block and '"violations"' not in block and '"hooks"' not in block:
            assert validate(block.encode())[1] == []


def test_the_readme_lists_every_page_and_shows_a_real_refusal(tmp_path):
    readme = PAGES[0].read_text("utf-8")
    assert all(f"docs/{page.name}" in readme for page in PAGES[2:])
    shutil.copytree(ROOT / "examples/shop", tmp_path / "shop")
    shop = Repo(tmp_path / "shop", git=False)
    assert "1 violation in" in shop.run("baseline").stdout
    refusal = Agent(shop).write("packages/domain/src/tax.ts", 'import "@shop/db";\n').refusal
    assert f"{refusal}\n" == blocks(PAGES[0], "text")[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_tarball_is_given_as_a_path(page):
    """npm takes vendor/a.tgz for a repository on GitHub."""
    assert all(path.startswith("./") for path in re.findall(r"\S+\.tgz", "".join(blocks(page, "sh"))))


@pytest.mark.parametrize(
    ("recipe", "allowed", "refused"),
    [
        (None, ("src/adapters/db/a.ts", "src/application/b"), ("src/adapters/http/a.ts", "src/adapters/db/a")),
        (None, ("src/main.ts", "src/adapters/db/a"), ("src/application/a.ts", "src/adapters/db/a")),
        (
            "feature-modules",
            ("src/app/a.ts", "src/features/cart/index"),
            ("src/features/user/a.ts", "src/features/cart/store"),
        ),
        ("client-server", ("src/lib/a.ts", "src/server/db"), ("src/client/page.ts", "src/lib/a")),
    ],
)
def test_the_recipes_work(repo, recipe, allowed, refused):
    def add(source, target):
        return repo.write({f"{target}.ts": ""} if not (repo.root / f"{target}.ts").exists() else {}).write(
            {source: f"import '{'../' * source.count('/')}{target}';"}
        )

    opening_example = blocks(ROOT / "docs/rules.md", "json")[0]
    repo.write({CONFIG: (ROOT / f"examples/rules/{recipe}.jsonc").read_bytes() if recipe else opening_example})
    assert add(*allowed).violations() == []
    assert refused[0] in [found[1] for found in add(*refused).violations()]


def test_version_completion_and_a_mistyped_command(repo):
    assert repo.run("--version").stdout == f"code-kit {__version__}\n"
    completing = {"_CODE_KIT_COMPLETE": "bash_complete", "COMP_WORDS": "code-kit baseline --wr", "COMP_CWORD": "2"}
    assert repo.run(env=completing).stdout == "plain,--write\n"
    assert 'Did you mean "baseline"?' in repo.run("basline", code=2).stderr
