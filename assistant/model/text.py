"""Text as people save and type it."""

import codecs
import unicodedata

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff\u00ad"))
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def decode(data: bytes) -> str:
    """A text file in any encoding that Notepad, Excel or PowerShell writes, with `\\n` for line ends."""
    return data.decode(encoding_of(data), errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    head = data[:200]
    if head.count(0) * 4 > len(head):
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    if not data.isascii():
        try:
            data.decode("utf-8")
        except UnicodeDecodeError:
            return "cp1252"
    return "utf-8-sig"


def same_key(name: str) -> str:
    """A key that is equal for two spellings of one account's name: case, spacing and Unicode form aside."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name.translate(_INVISIBLE)).translate(_STRAIGHT)
    return " ".join(name.casefold().split())
