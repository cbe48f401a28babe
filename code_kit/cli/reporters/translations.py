"""What `init --from` says of another tool's rules."""

import shlex
from collections.abc import Iterator

from code_kit.rules.importing.registry import EXPORTED, Tool
from code_kit.rules.importing.translation import Translation
from code_kit.rules.rule import Document
from code_kit.wording import counted


def translation_json(translation: Translation) -> Document:
    return {
        "translated": translation.translated,
        "untranslated": [item._asdict() for item in translation.untranslated],
        "notes": translation.notes,
        "config": translation.config,
    }


def translation_lines(translation: Translation) -> Iterator[str]:
    if translation.translated:
        yield f"Drafted {counted(len(translation.translated), 'rule')}:"
        yield from (f"  {name}" for name in translation.translated)
    else:
        yield "No rule about imports could be drafted."
    if translation.untranslated:
        yield from ("", "Left out:")
        for name, reason in translation.untranslated:
            yield from (f"  {name}", f"    {reason}")
    if translation.notes and translation.translated:
        yield from ("", "Where the results can differ:")
        yield from (f"  {note}" for note in translation.notes)


def other_config_line(path: str, tool: Tool) -> str:
    command = f"code-kit init --from {shlex.quote(path)}"
    if tool.export:
        command = f"{tool.export} && code-kit init --from {EXPORTED}"
    return f"{path} has rules for {tool.name}. To draft those instead, run: {command}"
