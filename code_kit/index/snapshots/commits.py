"""Lists a commit or the staged tree, without a checkout."""

import glob
import re

from code_kit.analyzer.languages import WITH_IMPORTS
from code_kit.errors import UserError
from code_kit.index import git
from code_kit.index.git.checkout import index_being_committed
from code_kit.index.project import Project, as_text
from code_kit.index.snapshots.listing import Listing, hash_blob
from code_kit.index.snapshots.worktree import parse_index


def commit_tree(project: Project, ref: str) -> Listing:
    commit = git.find_commit(project.top, ref) if project.git_dir else None
    if not commit:
        way_out = "Check its spelling, or run git fetch." if project.git_dir else "This folder is not a git repository."
        raise UserError(f"There is no commit called {ref!r}. {way_out}")
    entries = git.run(project.top, "ls-tree", "-r", "-z", "--full-tree", commit)
    hash_end = len("100644 blob ") + len(commit)
    blobs = {entry[hash_end + 1 :]: entry[12:hash_end] for entry in git.fields(entries) if entry[1] != "6"}
    listing = Listing(project, blobs, "commit", len(commit))
    listing.commit = commit
    unusual = r"\0(?!100(?![^\0]*node_modules/))" if "node_modules/" in entries else r"\0(?!100)"
    for mode, blob, path in re.findall(unusual + r"(\d+) \w+ (\w+)\t([^\0]+)", "\0" + entries):
        listing.add_entry(path, mode, blob)
    _fill_partial_clone(listing, commit)
    return listing


def head_tree(project: Project, commit: str | None = None) -> Listing:
    """The commit if it still exists, else HEAD. Empty before the first commit, and outside git."""
    for ref in filter(None, (commit, "HEAD")):
        if project.git_dir and git.find_commit(project.top, ref):
            return commit_tree(project, ref)
    return Listing(project, {}, None, 40)


def staged_tree(project: Project) -> Listing:
    if not project.git_dir:
        raise UserError("Nothing is staged outside a git repository. Leave out --staged.")
    env = index_being_committed(project)
    entries = git.finish(git.start(project.top, "ls-files", "-z", "--stage", "-v", env=env))
    listing, tags = parse_index(project, as_text(entries), None)
    if conflict := next((path for path, tag in tags.items() if tag in "Mm"), None):
        raise UserError(f"{conflict} has a merge conflict. Resolve it and stage it, or leave out --staged.")
    if hash_blob(b"", listing.hash_length).encode() in entries:
        intended = git.finish(git.start(project.top, "diff-files", "-z", "--name-only", "--diff-filter=A", env=env))
        for path in git.fields(as_text(intended)):  # `git add -N` stages nothing.
            listing.put(path, None)
    return listing


def _fill_partial_clone(listing: Listing, commit: str) -> None:
    """Has git fetch the missing sources and settings in one request. Left alone, it makes one for each."""
    top = listing.project.top
    if not glob.glob("objects/pack/*.promisor", root_dir=listing.project.common_dir):
        return
    objects = git.run(top, "rev-list", "--objects", "--missing=print", "--no-walk", commit)
    needed = {blob for path, blob in listing.blobs.items() if path.endswith((*WITH_IMPORTS, ".json", ".yaml"))}
    missing = needed.intersection(re.findall(r"(?m)^\?(\w+)", objects))
    remote = re.match(
        r"remote\.(.+)\.promisor", git.attempt(top, "config", "--get-regexp", r"remote\..*\.promisor") or ""
    )
    if missing and remote:
        options = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin")
        try:
            git.run(
                top,
                "-c",
                "fetch.negotiationAlgorithm=noop",
                "fetch",
                *options,
                "--",
                remote[1],
                stdin="\n".join(missing).encode(),
            )
        except git.GitError as error:
            raise UserError(
                f"This partial clone lacks files of {commit[:10]}. Clone it without --filter. {error}"
            ) from None
