"""Tell how a user's text is encoded."""

import codecs
import json

# Bytes that are not UTF-8 are read as Windows-1252, which also covers Latin-1 text. This is decided
# as they come, since a streamed corpus can be plain ASCII for its first megabytes.
_WESTERN = "ctxinfo-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WESTERN, _as_windows_1252)


def codec_for(start: bytes) -> tuple[str, str]:
    """The encoding and the error handler for a file that begins with these bytes."""
    found = json.detect_encoding(start)  # tells UTF-8, UTF-16 and UTF-32 apart, with or without a mark
    return (found, _WESTERN) if found.startswith("utf-8") else (found, "strict")
