import re

from cli_reference import commands

from code_kit.cli.command_groups import GROUPS

COMMANDS = {name: command for name, command, _ in commands()}


def test_each_command_is_in_one_group():
    assert sorted(name for names in GROUPS.values() for name in names) == sorted(COMMANDS)


def test_help_lists_the_commands_by_group_with_whole_summaries(repo):
    parts = re.split(r"(?m)^(\w[\w ]*):$", repo.run("--help").stdout)
    sections = {title: " ".join(text.split()) for title, text in zip(parts[1::2], parts[2::2], strict=True)}
    assert list(sections) == ["Options", "Check", "Explore", "Change", "Set up", "Teams"]
    for group, names in GROUPS.items():
        for name in names:
            first_sentence = re.match(r".*?\.(?= |$)", " ".join(COMMANDS[name].help.split()))[0]
            assert f"{name} {first_sentence}" in sections[group]


def test_whoever_expects_check_to_check_the_code_is_sent_on(layered):
    for arguments in (["--help"], ["check", "--help"], ["check"]):
        text = " ".join(layered.run(*arguments).stdout.split())
        assert re.search(r"To check your code, run `?code-kit baseline", text), arguments
