"""Tells by its path whether a file holds secrets."""

from code_kit.analyzer.languages import SOURCES
from code_kit.index import git
from code_kit.index.project import Project, as_bytes
from code_kit.index.snapshots.ignores import is_ignored

_SECRET_ENDINGS = (".pem", ".p8", ".p12", ".keystore", ".jks")
_TEMPLATE_ENDINGS = (".example", ".sample", ".template")
_PAGES = (".css", ".scss", ".sass", ".less", ".html", ".svg", ".md", ".snap", ".graphql")
_OTHER_LANGUAGES = (".py", ".go", ".rs", ".rb", ".java", ".kt", ".swift", ".cs", ".php", ".c", ".h", ".cpp")
_PROJECT_FILES = ("package.json", "project.json", "tsconfig.json", "jsconfig.json", ".gitignore", ".gitkeep")


def secret_problem(project: Project, path: str, since: str | None = "HEAD") -> str | None:
    """A feature may be called `secrets` too, so there source code passes, and what the commit `since` holds."""
    *folders, name = path.split("/")
    is_environment = f"{name}.".startswith(".env.") and not name.endswith(_TEMPLATE_ENDINGS)
    is_secret = is_environment or name.endswith(_SECRET_ENDINGS)
    if not is_secret and ("secret" in folders or "secrets" in folders):
        is_source = name.endswith((*SOURCES, *_PAGES, *_OTHER_LANGUAGES, *_TEMPLATE_ENDINGS)) or name in _PROJECT_FILES
        is_secret = (not is_source or is_ignored(project, path)) and not _is_committed(project, path, since)
    if is_secret:
        return f"{path} has the name of a file that holds secrets, and those are kept out of the repository."
    return None


def _is_committed(project: Project, path: str, commit: str | None) -> bool:
    return bool(commit and project.git_dir and git.attempt(project.root, "ls-tree", commit, "--", as_bytes(path)))
