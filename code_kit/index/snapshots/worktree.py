"""Lists the working tree: the files that git tracks, and the untracked ones that it does not ignore."""

import contextlib
import hashlib
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from code_kit.analyzer.languages import WITH_IMPORTS
from code_kit.files import MAX_FILE_BYTES, read_file
from code_kit.index import git
from code_kit.index.git import index_copy, status
from code_kit.index.git.filters import converted_files
from code_kit.index.memo import keep, recall
from code_kit.index.project import Project, as_text, on_disk
from code_kit.index.snapshots.ignores import IgnoreRules
from code_kit.index.snapshots.listing import LINK, Listing, hash_blob
from code_kit.paths import is_installed

_HASHED = (*WITH_IMPORTS, ".json", ".yaml")


def working_tree(project: Project, meanwhile: Iterable[Callable[[], object]] = ()) -> Listing:
    """For as long as git still runs, it takes the steps of `meanwhile`."""
    if not project.git_dir:
        listing = Listing(project, {}, "work", 40)
        listing.only_in_git = set()
        for path in IgnoreRules(project).walk():
            _take_from_disk(listing, path)
        return listing
    running = status.start(project)
    if running.private_index:
        found = None
        with contextlib.suppress(git.GitError):
            found = _from_git(project, running, meanwhile)
        index_copy.release(running.private_index, is_damaged=not found)
        if found:
            return found
        running = status.start(project, private=False)
    found = _from_git(project, running)
    assert found
    return found


def parse_index(project: Project, entries: str, slot: str | None) -> tuple[Listing, dict[str, str]]:
    """Reads `git ls-files -z --stage -v`. Also gives the tag of each entry whose hash may not be that of its file."""
    path_start = entries.find("\t") + 1
    hash_end = path_start - len(" 0\t")
    blobs = {entry[path_start:]: entry[9:hash_end] for entry in git.fields(entries)}
    listing = Listing(project, blobs, slot, hash_end - 9 if entries else 40)
    distrusted = {}
    unusual = r"\0(?!H 100(?![^\0]*node_modules/))" if "node_modules/" in entries else r"\0(?!H 100)"
    for tag, mode, blob, path in re.findall(unusual + r"(.) (\d+) (\w+) \d\t([^\0]+)", "\0" + entries):
        listing.add_entry(path, mode, blob)
        if tag != "H" and path in blobs:
            distrusted[path] = tag
    return listing, distrusted


def _from_git(
    project: Project, running: status.Status, meanwhile: Iterable[Callable[[], object]] = ()
) -> Listing | None:
    try:
        listing, distrusted, attribute_files = _tracked(project, running)
        for step in takewhile(lambda _step: running.changed.poll() is None, meanwhile):
            step()
        changes = git.fields(as_text(git.finish(running.changed)))
    finally:
        git.stop(running.changed)
    # Another process may have removed the copy, and git takes a missing index for an empty one.
    if running.private_index and not (listing.blobs and os.path.exists(running.private_index)):
        return None
    listing.only_in_git = set()
    for path, tag in distrusted.items():
        # A sparse checkout leaves files out on purpose. They are still part of the project.
        if tag in "Ss" and not os.path.lexists(on_disk(project.top, path)):
            listing.only_in_git.add(path)
        else:
            _take_from_disk(listing, path)
    attribute_files.update(change[3:] for change in changes if change.endswith(".gitattributes"))
    for path in converted_files(project, attribute_files, _HASHED):
        if path in listing.blobs and path not in distrusted:
            listing.converted[path] = listing.blobs[path]
            _take_from_disk(listing, path)
    for change in changes:
        code, path = change[:2], change[3:]
        if code[1] != " ":
            listing.converted.pop(path, None)
        if path.endswith("/"):
            listing.nested_repositories.append(path[:-1])
        elif code in (" D", "MD", "AD", "TD"):
            listing.put(path, None)
            listing.links.discard(path)
        elif code[1] != " " or (code == "D " and path in listing.blobs):
            _take_from_disk(listing, path)
    return listing


def _tracked(project: Project, running: status.Status) -> tuple[Listing, dict[str, str], set[str]]:
    """As `parse_index`, and the .gitattributes files. It is kept beside the private index, as git is slow to list."""
    path = running.kept_entries
    if not running.tracked and path and (kept := recall(path, b"")):
        origin, blobs, hash_length, links, nested, distrusted, attribute_files = kept
        listing = Listing(project, blobs, "work", hash_length)
        listing.origin, listing.links, listing.nested_repositories = origin, links, nested
        return listing, distrusted, attribute_files
    output = git.finish(running.tracked or status.list_tracked(project, running.private_index))
    listing, distrusted = parse_index(project, entries := as_text(output), "work")
    listing.origin = hashlib.sha1(output).hexdigest()
    attribute_files = {".gitattributes", *_files_called(".gitattributes", entries)}
    if path and listing.blobs:
        fields = listing.origin, listing.blobs, listing.hash_length, listing.links, listing.nested_repositories
        keep(path, b"", (*fields, distrusted, attribute_files))
    return listing, distrusted, attribute_files


def _files_called(name: str, entries: str) -> Iterator[str]:
    """Those in folders. Searching the text is several times quicker than testing each path."""
    for match in re.finditer(re.escape(f"/{name}\0"), entries):
        yield entries[entries.rfind("\t", 0, match.start()) + 1 : match.end() - 1]


def _take_from_disk(listing: Listing, path: str) -> None:
    listing.put(path, None)
    listing.links.discard(path)
    if is_installed(path + "/"):
        return
    absolute = on_disk(listing.project.top, path)
    try:
        info = os.lstat(absolute)
        if stat.S_ISLNK(info.st_mode):
            listing.put(path, LINK + hash_blob(os.readlink(os.fsencode(absolute)), listing.hash_length))
            listing.links.add(path)
        elif stat.S_ISREG(info.st_mode):
            is_read = path.endswith(_HASHED) and info.st_size <= MAX_FILE_BYTES
            signature = b"%d %d %d" % (info.st_size, info.st_mtime_ns, info.st_ctime_ns)
            listing.put(path, hash_blob(read_file(absolute) if is_read else signature, listing.hash_length))
    except FileNotFoundError, NotADirectoryError:
        pass
    except OSError:  # Whoever reads the file will report why that fails.
        listing.put(path, "0" * listing.hash_length)
