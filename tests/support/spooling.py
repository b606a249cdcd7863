"""Has a few rows take the way of a million."""

from unittest.mock import patch

from sqlparity._syntax import spooled


def spooling():
    return patch.multiple(spooled, LARGE_BYTES=1, BLOCK_BYTES=64)
