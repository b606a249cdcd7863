"""Every sample that is not refused gives PostgreSQL's answer, and the page says what is so."""

from contextlib import suppress

import pytest

from sqlparity._compiler import api
from sqlparity._core.errors import NotModelledError, RefusalError
from sqlparity._core.targets import Target
from sqlparity._vendor.parsers import vendor_errors
from tests.support.constructs import PAGE, SETUP, page, read_constructs

CONSTRUCTS = read_constructs()
IGNORING_CASE = "Latin1_General_100_CI_AS"


def by_name(constructs):
    return pytest.mark.parametrize("construct", constructs, ids=lambda each: each.name)


def check_or_refuse(parity, query, target, collation=None):
    try:
        api.compile_script(parity.analyse(query, SETUP, collation), target)
    except RefusalError as refusal:
        assert refusal.location.line, "a refusal has a place"
        assert "; " in refusal.message, "a refusal says how to rewrite the query"
        return
    try:
        parity.check(query, target, SETUP, collation=collation)
    except NotModelledError as gap:
        pytest.skip(str(gap))


@by_name(CONSTRUCTS)
def test_a_construct_gives_the_same_rows_or_is_refused(parity, target, construct):
    for query in construct.queries:
        check_or_refuse(parity, query, target)


@by_name([each for each in CONSTRUCTS if each.section == "Text"])
def test_text_keeps_its_case_in_tables_that_ignore_it(parity, construct):
    for query in construct.queries:
        check_or_refuse(parity, query, Target.TSQL, IGNORING_CASE)


@pytest.mark.usefixtures("vendor_parsers")
def test_the_vendors_parser_accepts_every_sample(parity, target):
    rejected = []
    for query in (query for construct in CONSTRUCTS for query in construct.queries):
        with suppress(RefusalError):
            text = api.compile_script(parity.analyse(query, SETUP, None), target).text
            rejected += [(query, str(error)) for error in vendor_errors(target, text)]
    assert rejected == []


def test_the_page_lists_what_the_compiler_does():
    stale = "run python -m tests.support.constructs"
    assert PAGE.read_text(encoding="utf-8") == page(), stale
