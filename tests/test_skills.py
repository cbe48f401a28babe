"""The skills cannot drift from the program."""

import json
import os
import re
import shlex
import subprocess

import click
import pytest
import yaml
from cli_reference import commands
from hook_support import Agent
from skill_support import (
    DRAFT,
    NAMES,
    RULES,
    SKILLS,
    STORY,
    command_of,
    commands_in,
    documents,
    filled,
    team_files,
    text_of,
)
from support import EXECUTABLE, Repo
from team_support import commit_as, subagent

from code_kit.rules.team.ownership import LOG_PATH, UNTRACKED

COMMANDS = {name: (command, context) for name, command, context in commands()}
PAGES = sorted(path.relative_to(SKILLS).as_posix() for path in SKILLS.glob("*/*.md"))


def assert_commands_exist(text):
    options = {option for command, _ in COMMANDS.values() for parameter in command.params for option in parameter.opts}
    for line in commands_in(text):
        if call := re.search(r"(?:^|&& )code-kit ([^)]*)", line):
            name, *words = shlex.split(call[1])
            command, context = COMMANDS[name]
            assert command.make_parser(context).parse_args([*words])[1] == [], line
            for parameter in (one for one in command.params if isinstance(one.type, click.Choice)):
                named = (words[index + 1] for index, word in enumerate(words) if word in parameter.opts)
                assert set(named) <= set(parameter.type.choices), line
        elif line.startswith("--"):
            assert line.split()[0] in options, line


@pytest.mark.parametrize("page", PAGES)
def test_each_command_flag_skill_and_template_that_a_page_names_exists(page):
    text = text_of(page)
    assert_commands_exist(text)
    assert set(re.findall(r"code-kit:([\w-]+)", text)) <= set(NAMES)
    assert all((SKILLS / page).with_name(link).is_file() for link in re.findall(r"\]\((.*?)\)", text))


@pytest.mark.parametrize(
    "text",
    [
        "`code-kit nxt`",
        "```sh\ncode-kit next --at x\n```",
        "`code-kit install --host x`",
        "`code-kit next x`",
        "`--x`",
        "`(cd a && code-kit verify --x)`",
    ],
)
def test_a_wrong_command_is_noticed(text):
    with pytest.raises((AssertionError, KeyError, click.UsageError)):
        assert_commands_exist(text)


def test_each_skill_is_a_page_in_the_format_that_hosts_share():
    assert sorted(path.name for path in SKILLS.iterdir()) == list(NAMES)
    for name in NAMES:
        start, front, body = text_of(f"{name}/SKILL.md").split("---\n", 2)
        fields = yaml.safe_load(front)
        assert (start, list(fields), fields["name"]) == ("", ["name", "description"], name)
        assert len(fields["description"]) <= 1024
        assert len(body.split()) < 650
        assert all(f"]({path.name})" in body for path in (SKILLS / name).iterdir() if path.name != "SKILL.md")


def test_the_lines_for_git_are_those_that_a_team_needs():
    assert set(team_files()[".gitignore"].split()) == {*UNTRACKED, DRAFT}
    assert team_files()[".gitattributes"] == f"{LOG_PATH} merge=union\n"


def test_the_filled_templates_lead_from_a_brief_to_a_merged_story(repo):
    answers = []

    def follow(skill, words):
        command = command_of(skill, words, **STORY)
        env = os.environ | {"PATH": os.path.dirname(EXECUTABLE) + os.pathsep + os.environ["PATH"]}
        answers.append(subprocess.check_output(["sh", "-c", command], cwd=repo.root, env=env, text=True))
        return "--json" in command and json.loads(answers[-1])

    scratch = re.search(r"```json\n(.*?)```", text_of("spec-design/SKILL.md"), re.DOTALL)[1]
    status = repo.write(documents() | {"../docs.json": scratch}).json("status", "--config", "../docs.json")
    assert [one["id"] for one in status["stories"] + status["requirements"]] == ["ST-1", "ORD-1"]
    assert status["problems"] == []
    assert follow("next", "code-kit next")["step"] == "init"

    repo.write({DRAFT: RULES})
    assert follow("init", "code-kit check --config")["valid"]
    assert follow("init", "code-kit unowned")["unowned"] == []
    assert ".claude/agents/web-engineer.md" in follow("init", "code-kit init --accept --dry-run")["agents"]
    repo.run("init", "--accept")
    assert "spec-check" in repo.read(".claude/agents/web-engineer.md")
    commit_as(Agent(repo.write(team_files())))
    assert follow("dispatch", "code-kit next")["args"] == "ST-1"

    follow("dispatch", "git worktree add")
    (story,) = follow("spec-check", "code-kit status")["stories"]
    lane, page = subagent(repo, story["agent"]), f"{story['worktree']}/src/ui/order.test.ts"
    assert "spec-check" in lane.write(page, "").refusal
    repo.write({story["specCheck"]["path"]: filled("spec-check/report.md")})
    assert lane.write(page, "").is_silent
    repo.write({page: "it('ORD-1 places an order', () => {});\n"})
    commit_as(lane, f"cd {shlex.quote(story['worktree'])} && git add -A && git commit -qm ST-1")

    assert follow("review", "code-kit verify")["passed"]
    status = follow("review", "&& code-kit status")
    assert (status["stories"][0]["state"], status["stories"][0]["specCheck"]["missing"]) == ("review", [])
    assert status["requirements"][0]["tests"] == ["src/ui/order.test.ts"]
    follow("review", "git merge")
    follow("review", "git worktree remove")
    assert follow("next", "code-kit next")["step"] == "done"

    named = {word for page in PAGES for word in commands_in(text_of(page))}
    fields = {part for word in named if re.fullmatch(r"[a-z]+(?:[A-Z.][a-zA-Z]+)+", word) for part in word.split(".")}
    known = "".join(answers) + repo.run("check", "--schema").stdout
    assert "waitingOn" in fields
    assert {field for field in fields if f'"{field}"' not in known} == set()


def test_a_host_without_named_subagents_gets_a_lane_by_the_mark_on_its_worktree(repo):
    repo.configure(**RULES).write(documents() | team_files()).commit()
    for words in ("git worktree add", "echo LANE"):
        commit_as(Agent(repo, "gemini"), command_of("dispatch", words, LANE="web", **STORY))
    lane = Agent(Repo(repo.root / STORY["WORKTREE"], git=False), "gemini", session="two")
    assert "spec-check" in lane.write("src/ui/a.ts", "").refusal
    assert "owned by the lead" in lane.write("docs/plan.md", "").refusal


def test_the_briefs_question_holds_back_the_story_that_it_names(repo):
    brief = filled("spec-design/brief.md", {"story or requirement IDs": "ORD-1"})
    repo.configure(**RULES).write(documents() | {"docs/brief.md": brief})
    assert repo.json("next")["why"] == "Held up by problems in the plan: ST-1."
