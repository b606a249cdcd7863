"""Where downloads and compiled SQL are kept between runs."""

import os
from pathlib import Path


def cache_dir() -> Path:
    """Return the user's cache folder, which may be absent or read-only."""
    if chosen := os.environ.get("SQLPARITY_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("sqlparity")
