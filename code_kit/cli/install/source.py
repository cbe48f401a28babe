"""Where CI gets code-kit from. Never a bare name: on a package index, that may be someone else's program."""

import json
import os
import re
lazy from importlib import metadata

from code_kit.documents import field
from code_kit.errors import UserError
from code_kit.index.project import Project

EXAMPLE = "git+https://HOST/OWNER/code-kit@COMMIT"
_REMOTE = re.compile(
    r"(?P<scheme>git\+https|git\+ssh|https)://(?:(?P<user>[^/]*)@)?(?P<rest>[\w.:-]+/[\w./@%+=#&~!-]+)"
)


def installed_source() -> str | None:
    """The remote git commit that this code-kit was installed from, without credentials."""
    try:
        origin = json.loads(metadata.distribution("code-kit").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError, ValueError:
        return None
    vcs, folder = field(origin, "vcs_info", dict), field(origin, "subdirectory", str)
    if vcs.get("vcs") != "git" or not vcs.get("commit_id"):
        return None
    url = f"git+{field(origin, 'url', str).removeprefix('git+')}@{vcs['commit_id']}"
    remote = _REMOTE.fullmatch(url + (folder and f"#subdirectory={folder}"))
    return _without_credentials(remote) if remote else None


def given_source(project: Project, source: str) -> str:
    """What pip is to be given for the value of `--source`."""
    if remote := _REMOTE.fullmatch(source):
        if _without_credentials(remote) != source:
            raise UserError("--source holds credentials, and the workflow is committed. Give the URL without them.")
        return source
    path = project.from_top(project.relative(source))
    is_package = os.path.isfile(os.path.join(source, "pyproject.toml")) or (
        os.path.isfile(source) and source.endswith((".whl", ".tar.gz"))
    )
    if is_package and not path.startswith("..") and re.fullmatch(r"[\w./+ -]+", path):
        return f"./{path}"
    raise UserError(
        f"--source takes a URL such as {EXAMPLE}, or a wheel or a checkout inside the repository.\n"
        "A package name is not accepted: code-kit is not on PyPI, so that name may be someone else's program."
    )


def _without_credentials(remote: re.Match[str]) -> str:
    """`git@` in an SSH address is no secret, and the address needs it."""
    user = "git@" if (remote["scheme"], remote["user"]) == ("git+ssh", "git") else ""
    return f"{remote['scheme']}://{user}{remote['rest']}"
