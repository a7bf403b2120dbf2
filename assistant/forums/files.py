"""A file's bytes, unpacked and within a limit, and what kind of file they are."""

import gzip
import lzma
import re
import zlib
from pathlib import Path
from typing import Literal

from assistant.forums.limits import MAX_PAGE_BYTES, MB
from assistant.model.errors import ThreadError
from assistant.model.text import decode

_XZ = b"\xfd7zXZ\0"
_GZIP = b"\x1f\x8b"
_START = 4096
_MIME = re.compile(r"^content-type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)
_HTML = re.compile(r"<(?:!doctype html|html|head|body|div|meta)\b", re.IGNORECASE)


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file, decompressed if it is xz or gzip whatever its name says."""
    chunks = _read(path, limit + 1)
    if sum(map(len, chunks)) > limit:
        raise ThreadError(f"{path}: holds more than the limit of {limit // MB} MB. Check that it is the right file.")
    return b"".join(chunks)


def _read(path: Path, most: int) -> list[bytes]:
    try:
        with path.open("rb") as file:
            magic = file.peek(len(_XZ))
            stream = lzma.open(file) if magic.startswith(_XZ) else gzip.open(file) if magic.startswith(_GZIP) else file  # noqa: SIM115
            chunks = []
            while most and (chunk := stream.read(min(4 * MB, most))):
                chunks.append(chunk)
                most -= len(chunk)
    except (lzma.LZMAError, zlib.error, gzip.BadGzipFile, EOFError, MemoryError) as error:
        raise ThreadError(f"{path}: the compressed file is damaged or cut short. Copy or export it again.") from error
    except OSError as error:
        raise ThreadError(f"{path}: cannot be read ({error.strerror}). Check the path and its permissions.") from error
    return chunks


def kind_of(path: Path) -> Literal["page", "posts"] | None:
    """What a file is, by what it holds: browsers give pages all sorts of names."""
    start = b"".join(_read(path, _START))
    text = _opening(start)
    if text.startswith(("{", "[")):
        return "page" if '"post_stream"' in decode(b"".join(_read(path, MAX_PAGE_BYTES))) else "posts"
    return "page" if is_archive(start) or (text.startswith("<") and _HTML.search(text)) else None


def is_archive(data: bytes) -> bool:
    """Whether this is MHTML."""
    text = _opening(data)
    return not text.startswith(("<", "{")) and bool(_MIME.search(text))


def _opening(data: bytes) -> str:
    return decode(data[:_START]).lstrip("\ufeff \t\n")
