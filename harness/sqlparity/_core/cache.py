"""Where downloads and compiled SQL are kept between runs."""

import hashlib
import os
from pathlib import Path


def digest(*parts: object) -> bytes:
    """Return a key for values whose `repr` shows all that is in them."""
    return hashlib.sha256(repr(parts).encode("utf-8", "backslashreplace")).digest()


def cache_dir() -> Path:
    """Return the user's cache folder, which may be absent or read-only."""
    if chosen := os.environ.get("SQLPARITY_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("sqlparity")
