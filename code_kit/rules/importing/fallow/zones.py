"""fallow's `boundaries`. A zone becomes the tag `zone:NAME`, and a folder that it discovers `zone:NAME/FOLDER`."""

import re
from typing import Any, NamedTuple

from code_kit.documents import field
from code_kit.paths import join
from code_kit.rules.importing.fallow.presets import with_preset
from code_kit.rules.importing.reading import ToolFile
from code_kit.rules.importing.shapes import shaped, texts
from code_kit.rules.importing.translation import DraftedRule, Untranslatable
from code_kit.rules.importing.wildcards import escaped, glob_regex, may_overlap, path_selector

ANY_ZONE = "tag:zone:*"


class Zone(NamedTuple):
    name: str
    globs: list[str]
    """From the root, as are the others."""
    parents: list[str]
    """The folders whose subfolders are a zone each."""
    public: list[str]


class Spared(NamedTuple):
    """The selectors that remove the files that fallow does not judge."""

    sources: list[str]
    targets: list[str]


class Zones:
    def __init__(self, file: ToolFile, boundaries: Any) -> None:
        """Raises Untranslatable."""
        shaped(boundaries, preset=str, presetPublicFiles=bool, zones=list, rules=list, coverage=dict, calls=dict)
        options = field(file.settings(join(file.folder, "tsconfig.json")), "compilerOptions", dict)
        source = join("", field(options, "rootDir", str))
        zones, self.rules = with_preset(boundaries, source if source and not source.startswith(("..", "/")) else "src")
        self.all = [_zone(file, zone) for zone in zones]

    def tags(self) -> dict[str, list[str]]:
        """A file is in the first zone that matches."""
        tags: dict[str, list[str]] = {}
        earlier: list[str] = []
        for zone in self.all:
            children = [f"{folder}/<folder>/*".lstrip("/") for folder in zone.parents]
            for tag, globs, selectors in (
                (f"zone:{zone.name}/<folder>", children, children),
                (f"zone:{zone.name}", zone.globs, list(map(glob_selector, zone.globs))),
            ):
                if globs and tag in tags:
                    raise Untranslatable(f'Two zones are called "{zone.name}".')
                if globs:
                    tags[tag] = [*selectors, "!" + ANY_ZONE] if may_overlap(globs, earlier) else selectors
                earlier += globs
        return tags

    def selectors(self, name: str) -> list[str]:
        """A zone and the folders that it discovers, or one of those."""
        zone = next((zone for zone in self.all if zone.name == name), None)
        if zone:
            return [f"tag:zone:{name}{end}" for end, has in (("/*", zone.parents), ("", zone.globs)) if has]
        if any(zone.parents and name.startswith(zone.name + "/") for zone in self.all):
            return [f"tag:zone:{name}"]
        raise Untranslatable(f'There is no zone "{name}".')

    def draft_rule(self, rule: DraftedRule, entry: Any, spared: Spared) -> None:
        name = shaped(entry, allow=list, allowTypeOnly=list, **{"from": str}).get("from", "")
        values, types = (
            [selector for other in texts(entry.get(key)) for selector in self.selectors(other)]
            for key in ("allow", "allowTypeOnly")
        )
        children = f"tag:zone:{name}/*"
        for own in self.selectors(name):
            sources, passed, as_types = [own], [*values, own], types
            if own == children:
                # The folders never import each other. One with a rule of its own is not under this one.
                ruled = [field(other, "from", str) for other in self.rules]
                sources = [
                    own.replace("*", "<folder>"),
                    *(f"!tag:zone:{one}" for one in ruled if one.startswith(name + "/")),
                ]
                passed = [selector for selector in values if selector != children] + sources[:1]
                as_types = [selector for selector in types if selector != children]
            elif children in self.selectors(name):
                passed.append(children)
            every = [selector for zone in self.all for selector in self.selectors(zone.name)]
            # fallow sees through a barrel in an allowed zone, so the rule lists the others in "to".
            single = [selector for selector in passed if selector not in every]
            if others := [selector for selector in every if selector not in passed + as_types]:
                allowed = single + [selector for selector in as_types if selector not in every]
                rule.forbid({"from": sources + spared.sources, "to": others + spared.targets, "allow": allowed})
            if others := [selector for selector in as_types if selector not in passed]:
                fields = {
                    "from": sources + spared.sources,
                    "to": others + spared.targets,
                    "allow": single,
                    "typeOnly": False,
                }
                rule.forbid(fields, f"{rule.name}:values")

    def draft_public_files(self, rule: DraftedRule, zone: Zone, spared: Spared) -> None:
        rule.why = "Other zones import only its public files."
        own = self.selectors(zone.name)[0]
        fields = {"to": [own, *spared.targets], "allow": list(map(glob_selector, zone.public))}
        rule.forbid({"from": [ANY_ZONE, "!" + own, *spared.sources]} | fields)
        if zone.parents:
            folder = own.replace("*", "<folder>")
            rule.forbid({"from": [folder, *spared.sources]} | fields | {"allow": [*fields["allow"], folder]})


def glob_selector(glob: str) -> str:
    return path_selector(glob_regex(glob, micromatch=False))


def in_folder(folder: str, glob: str) -> str:
    return f"{escaped(folder)}/{glob.removeprefix('./')}".lstrip("/")


def _zone(file: ToolFile, zone: Any) -> Zone:
    shaped(zone, name=str, patterns=list, autoDiscover=list, root=str | None, publicFiles=list)
    if not re.fullmatch(r"[^*?{}<>,]+", name := zone.get("name", "")):
        raise Untranslatable(f'A zone is called "{name}", which cannot be part of a tag.')
    if not zone.get("patterns") and not zone.get("autoDiscover"):
        raise Untranslatable(f'The zone "{name}" has neither "patterns" nor "autoDiscover".')
    root = file.from_root(zone.get("root") or "")
    parents = [join(root, folder) for folder in texts(zone.get("autoDiscover"))]
    folders = [in_folder(folder, "*") for folder in parents] or [escaped(root)]
    public = [f"{folder}/{glob}".lstrip("/") for folder in folders for glob in texts(zone.get("publicFiles"))]
    return Zone(name, [in_folder(root, glob) for glob in texts(zone.get("patterns"))], parents, public)
