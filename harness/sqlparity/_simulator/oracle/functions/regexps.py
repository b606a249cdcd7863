"""The `REGEXP_` functions, for patterns on which Oracle and PostgreSQL must agree.

Oracle takes the first match that backtracking finds, and PostgreSQL the longest. These are the same
match when only single characters repeat, all greedily or all lazily, and nothing alternates; or
when nothing repeats, and no alternative is longer than one before it.
`REGEXP_LIKE` asks only whether there is a match, so it may use groups and alternatives freely.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from sqlparity._core.errors import NotModelledError
from sqlparity._simulator.common.nodes import not_modelled, quoted
from sqlparity._simulator.oracle import types
from sqlparity._simulator.oracle.functions.calls import Call, Function
from sqlparity._simulator.oracle.types import Value

_MAX_READINGS = 1000
_NO_PATTERN = ("NULL", "NULL")
_PIECE = re.compile(
    r"""
      (?P<set>     \[ \^? \]? (?: \[:[a-z]+:\] | [^\]\[] | \[(?![.=:]) )* \] )
    | (?P<class>   \\[dDwWsS] )
    | (?P<escaped> \\[^0-9A-Za-z] )
    | (?P<repeat>  (?: [*+?] | \{[0-9]+(?:,[0-9]*)?\} ) \?? )
    | (?P<other>   [^\\\[{] )
    """,
    re.VERBOSE,
)
# A character or the end of the text: at most one of the two can match.
_SAFE_ALTERNATIVE = re.compile(r"\((\\\W|[^\\.\[])\|\$\)")


def _search(call: Call, flags_index: int, start_index: int | None = None) -> tuple[str, ...]:
    """Return SQL for the text and for the pattern, or `_NO_PATTERN` if that is NULL."""
    pattern, flags = call.literal(1), call.literal(flags_index)
    if not pattern:
        return _NO_PATTERN
    pieces = list(_PIECE.finditer(pattern))
    is_readable = "".join(piece[0] for piece in pieces) == pattern and "(?" not in pattern
    if not is_readable or set(flags) - set("icn"):
        raise not_modelled(f"the regular expression {pattern} with the flags '{flags}'", call.node)
    if start_index is not None:
        starts_late = call.integer(start_index, "(1)") != "(1)"
        is_anchored = any(piece[0] == "^" for piece in pieces)
        if (starts_late and is_anchored) or not _has_one_reading(pattern):
            raise not_modelled(f"which text the pattern {pattern} matches", call.node)
    ignores_case = flags.replace("n", "").endswith("i")
    body = "".join(_translated(piece, "n" in flags) for piece in pieces)
    subject = call.text(0)
    if ignores_case or re.search(r"\\[dDwWsS]|\[:", pattern):
        subject += "::ora.ascii_text"
    return subject, quoted(f"{'(?i)' if ignores_case else ''}({body})")


def _has_one_reading(pattern: str) -> bool:
    pieces = [(p.lastgroup, p[0]) for p in _PIECE.finditer(_SAFE_ALTERNATIVE.sub("()", pattern))]
    repeats = [(before, text) for (_, before), (kind, text) in pairwise(pieces) if kind == "repeat"]
    if not repeats:
        lengths = _lengths_as_tried(iter(pieces))
        return lengths == sorted(lengths, reverse=True)
    laziness = {len(text) > 1 and text.endswith("?") for _, text in repeats}
    repeats_a_group = any(before == ")" for before, _ in repeats)
    return len(laziness) < 2 and not repeats_a_group and ("other", "|") not in pieces


def _lengths_as_tried(pieces: Iterator[tuple[str | None, str]]) -> list[int]:
    """Return the lengths that a group without repeats can match, in the order they are tried."""
    earlier: list[int] = []
    current = [0]
    for _, text in pieces:
        if text == ")":
            break
        if text == "|":
            earlier, current = earlier + current, [0]
            continue
        steps = _lengths_as_tried(pieces) if text == "(" else [0 if text in "^$" else 1]
        current = [length for length, _ in groupby(a + b for a in current for b in steps)]
        if len(current) > _MAX_READINGS:
            raise NotModelledError("a pattern with this many alternatives")
    return earlier + current


def _translated(piece: re.Match[str], dot_matches_newline: bool) -> str:
    if piece.lastgroup == "set":
        return piece[0].replace("\\", "\\\\")  # In Oracle's brackets a backslash is itself.
    return "[^\n]" if piece[0] == "." and not dot_matches_newline else piece[0]


def regexp_like(call: Call) -> str:
    """Translate the condition `REGEXP_LIKE`."""
    search = _search(call, 2)
    return "NULL::boolean" if search is _NO_PATTERN else f"({' ~ '.join(search)})"


def _substr(call: Call) -> Value:
    operands = ", ".join(_search(call, 4, 2))
    numbers = f"{call.integer(2, '1')}, {call.integer(3, '1')}, {call.integer(5, '0')}"
    return call.varchar2(f"ora.regexp_substr({operands}, {numbers})")


def _count(call: Call) -> Value:
    operands = ", ".join(_search(call, 3, 2))
    return Value(f"ora.regexp_count({operands}, {call.integer(2, '1')})::numeric", types.COUNT)


def _instr(call: Call) -> Value:
    if call.literal(4, "0") != "0" or call.literal(6, "0") != "0":
        raise not_modelled("REGEXP_INSTR of the end of a match or of a group", call.node)
    numbers = f"{call.integer(2, '1')}, {call.integer(3, '1')}"
    sql = f"ora.regexp_instr({', '.join(_search(call, 5, 2))}, {numbers})::numeric"
    return Value(sql, types.COUNT)


def _replace(call: Call) -> Value:
    search, replacement = _search(call, 5, 3), call.literal(2)
    if search is _NO_PATTERN:
        return call.varchar2(call.text(0))
    has_odd_escape = "\\" in re.sub(r"\\[1-8\\]", "", replacement)
    if call.literal(3, "1") != "1" or call.literal(4, "0") not in ("0", "1") or has_odd_escape:
        raise not_modelled("REGEXP_REPLACE with this position, occurrence or escape", call.node)
    # The whole pattern is group 1, so each of its own groups has the next number.
    shifted = re.sub(
        r"\\(.)", lambda m: f"\\{int(m[1]) + 1}" if m[1].isdigit() else m[0], replacement
    )
    flags = "g" if call.literal(4, "0") == "0" else ""
    sql = f"regexp_replace({', '.join(search)}, {quoted(shifted)}, '{flags}')"
    return call.varchar2(sql, may_grow=True)


FUNCTIONS = {
    "REGEXP_COUNT": Function(2, 4, _count),
    "REGEXP_INSTR": Function(2, 7, _instr),
    "REGEXP_REPLACE": Function(2, 6, _replace),
    "REGEXP_SUBSTR": Function(2, 6, _substr),
}
