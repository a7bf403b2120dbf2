"""A file's bytes, unpacked and within a limit."""

import gzip
import lzma
import zlib
from pathlib import Path

from assistant.forums.limits import MB
from assistant.model.errors import ThreadError

_XZ = b"\xfd7zXZ\0"
_GZIP = b"\x1f\x8b"


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file, decompressed if it is xz or gzip whatever its name says."""
    try:
        with path.open("rb") as file:
            magic = file.peek(len(_XZ))
            stream = lzma.open(file) if magic.startswith(_XZ) else gzip.open(file) if magic.startswith(_GZIP) else file  # noqa: SIM115
            chunks, size = [], 0
            while size <= limit and (chunk := stream.read(4 * MB)):
                chunks.append(chunk)
                size += len(chunk)
    except (lzma.LZMAError, zlib.error, gzip.BadGzipFile, EOFError) as error:
        raise ThreadError(f"{path}: the compressed file is damaged or cut short. Copy or export it again.") from error
    except OSError as error:
        raise ThreadError(f"{path}: cannot be read ({error.strerror}). Check the path and its permissions.") from error
    if size > limit:
        raise ThreadError(f"{path}: holds more than the limit of {limit // MB} MB. Check that it is the right file.")
    return b"".join(chunks)
