"""A page's bytes to text, as browsers do it."""

import codecs
import re

from assistant.model.text import encoding_of

# Browsers read each of these labels as the larger Windows set, and pages rely on it.
_WIDER = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_OF_THE_WEB = re.compile(r"utf-8$|cp\d|iso8859|iso2022|koi8|gb|big5|euc|mac-")


def decode_page(data: bytes, label: str | None = None) -> str:
    """`label` is the charset of the HTTP header. Without one the bytes come before the page's own
    declaration, which an editor leaves as it was when it saves the page in another encoding."""
    text = _decode(data, codec_for(label)).lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(data: bytes, labelled: str | None) -> str:
    if data.startswith(codecs.BOM_UTF8):
        return data.decode(errors="replace")
    if (wide := encoding_of(data[:200])).startswith(("utf-16", "utf-32")):
        return data.decode(wide, errors="replace")
    if labelled:
        return data.decode(labelled, errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode(_declared(data), errors="replace")


def _declared(data: bytes) -> str:
    """The encoding of a page that is not clean UTF-8."""
    from bs4.dammit import EncodingDetector

    declared = codec_for(EncodingDetector.find_declared_encoding(data[:65536], is_html=True))
    if declared and declared != "utf-8":
        return declared
    # One stray byte in an advert does not make a UTF-8 page Western.
    text = data.decode("utf-8", errors="replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", errors="ignore")) - broken
    return "utf-8" if sound >= broken else "cp1252"


def codec_for(label: str | None) -> str | None:
    try:
        name = codecs.lookup((label or "").lower().replace("windows-874", "cp874")).name
    except (LookupError, ValueError):
        return None
    name = _WIDER.get(name, name)
    return name if _OF_THE_WEB.match(name) else None
