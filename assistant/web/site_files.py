"""Telling the files of a published site from a user's own, which must never be written over.

Each page, style sheet, script and icon ends with a comment that holds a checksum of the rest. So a folder needs no
list of what we wrote, and a file that the user has edited counts as theirs.
"""

import hashlib
import json
import re
from datetime import datetime
from pathlib import Path, PurePath

from assistant.web.site import FILES, JSON, Site

_COMMENTS = {".html": b"<!-- %s -->", ".svg": b"<!-- %s -->", ".css": b"/* %s */", ".js": b"/* %s */"}
_SIGNED = re.compile(rb"(.*)\n(?:<!--|/\*) Written by mafiamod: ([0-9a-f]{16}) (?:-->|\*/)\n", re.DOTALL)
_SIGNATURE = b"Written by mafiamod: "
_KEYS_OF_A_TALLY = {"format", "read_at", "game", "doubts", "activity"}
_IN_UNSIGNED_FILES = {
    ".html": b"<body data-refresh=",
    ".css": b"/* The tally's look",
    ".js": b"// Times in the reader's own zone",
    ".svg": b'<rect width="32" height="32" rx="7" fill="#34508f"/>',
}
"""By these, the files of a site that was published before they had checksums are known."""


def signed_files(site: Site, read_at: datetime | None) -> dict[str, bytes]:
    return {name: _signed(name, site.file(name, read_at)) for name in FILES}


def _signed(name: str, data: bytes) -> bytes:
    if name == JSON:  # It can hold no comment, and is known by its keys.
        return data
    comment = _COMMENTS[PurePath(name).suffix] % (_SIGNATURE + _checksum(data))
    return data + b"\n" + comment + b"\n"


def _checksum(data: bytes) -> bytes:
    """Line ends are left out, since Git may change them."""
    return hashlib.sha256(data.replace(b"\r", b"")).hexdigest()[:16].encode()


def users_own_files(folder: Path, *, has_own_templates: bool) -> list[str]:
    """Those of the site's file names under which the folder holds something that we did not write."""
    taken = [name for name in FILES if (folder / name).exists() or (folder / name).is_symlink()]
    contents = {name: (folder / name).read_bytes() for name in taken if (folder / name).is_file()}
    has_tally = _is_a_tally(contents.get(JSON, b""))
    # Unsigned pages from a game's own templates may look like anything.
    may_look_different = has_own_templates and not any(_SIGNATURE in data for data in contents.values())

    def is_ours(name: str, data: bytes) -> bool:
        if name == JSON:
            return has_tally
        if _SIGNATURE in data:
            return _is_unchanged(data)
        return has_tally and (may_look_different or _IN_UNSIGNED_FILES[PurePath(name).suffix] in data)

    return [name for name in taken if name not in contents or not is_ours(name, contents[name])]


def _is_unchanged(data: bytes) -> bool:
    found = _SIGNED.fullmatch(data.replace(b"\r", b""))
    return found is not None and found[2] == _checksum(found[1])


def _is_a_tally(data: bytes) -> bool:
    try:
        facts = json.loads(data)
    except (ValueError, RecursionError):
        return False
    return isinstance(facts, dict) and facts.keys() >= _KEYS_OF_A_TALLY
