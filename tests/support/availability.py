"""Tests that need something a machine may lack. CI installs it all, so there a skip is a fault."""

import os

import pytest


def unavailable(reason):
    if os.environ.get("SQLPARITY_TEST_REQUIRE_ALL"):
        pytest.fail(f"SQLPARITY_TEST_REQUIRE_ALL is set, but {reason}", pytrace=False)
    pytest.skip(reason)
