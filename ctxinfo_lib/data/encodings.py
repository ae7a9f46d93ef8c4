"""Tell how a user's text is encoded."""

import codecs

# Bytes that are not UTF-8 are read as Windows-1252, which also covers Latin-1 text.
_WESTERN = "ctxinfo-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WESTERN, _as_windows_1252)


def codec_for(start: bytes) -> tuple[str, str]:
    """The encoding and the error handler for a file that begins with these bytes."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32", "strict"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16", "strict"
    even, odd = start[::2], start[1::2]
    for codec, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if high.count(0) > len(high) / 2 > low.count(0):
            return codec, "strict"
    return "utf-8-sig", _WESTERN
