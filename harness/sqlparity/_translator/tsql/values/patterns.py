"""LIKE and PATINDEX. A pattern with a set in brackets becomes a regular expression."""

import re
from dataclasses import dataclass

from sqlglot import exp

from sqlparity._translator.common.nodes import operands
from sqlparity._translator.common.standard.comparisons import joined
from sqlparity._translator.common.text import string
from sqlparity._translator.common.values import Value, predicate
from sqlparity._translator.tsql import assumptions
from sqlparity._translator.tsql.values import types
from sqlparity._translator.tsql.values.collations import (
    Collation,
    deciding,
    deterministic,
    is_trimmed,
    searching,
    unaccented,
)
from sqlparity._translator.tsql.values.conversions import as_text
from sqlparity._translator.tsql.values.sites import Site

_RANGE = re.compile(r"[0-9]-[0-9]|[a-z]-[a-z]|[A-Z]-[A-Z]")


@dataclass(frozen=True)
class _Piece:
    """A wildcard, a set or a character, in each of PostgreSQL's languages. LIKE has no set."""

    like: str
    regex: str


_ANY, _ONE, _NEVER = _Piece("%", ".*"), _Piece("_", "."), _Piece("", "$.")


def escaped(text: str) -> str:
    """Spell text in a regular expression."""
    return re.sub(r"[][\\^$.|?*+(){}]", r"\\\g<0>", text)


def like(node: exp.Expr, at: Site) -> Value:
    test = node.this if isinstance(node, exp.Escape) else node
    escape = at.scope.value(node.expression).constant if test is not node else ""
    if not isinstance(escape, str) or (test is not node and len(escape) != 1):
        raise at.refuse("this ESCAPE is not one constant character", "write one")
    texts = [as_text(at.scope.value(each), at) for each in (test.this, test.expression)]
    subject, pattern = unaccented(texts, at)
    negation = "NOT " * bool(test.args.get("negate"))
    if not isinstance(pattern.constant, str):
        return _computed(subject, negation, pattern, escape, test.expression, at)
    collation = deciding([subject, pattern], at)
    folds, deciding_one = searching(pattern, collation)
    pieces = _pieces(pattern.constant, escape, subject, collation, at)
    skips_spaces = _skips_spaces(subject, pattern) and pieces[-1:] != [_ANY]
    if _ONE in pieces and types.is_unicode(subject.type):
        at.assume(assumptions.SURROGATE_PAIRS, subject)
    ends_open = any(each.like in ("_", " ") for each in pieces[-1:])
    if all(each.like for each in pieces) and not (skips_spaces and ends_open):
        subject = subject.wrapped("rtrim({})") if skips_spaces else subject
        operator, text = negation + "I" * folds + "LIKE", "".join(each.like for each in pieces)
    else:
        operator, text = "!" * bool(negation) + "~" + "*" * folds, _regex(pieces, skips_spaces)
        text = text.removeprefix(".*") if pieces[:1] == [_ANY] else "^" + text
    return predicate(
        f"{{}} {operator} {{}}", deterministic([subject], deciding_one)[0], string(text)
    )


def pattern_position(at: Site) -> Value:
    pattern, subject = (as_text(each, at) for each in at.arguments)
    if not isinstance(pattern.constant, str) or not pattern.constant.strip("%"):
        raise at.refuse("this pattern is no constant with a character to find", "use CHARINDEX")
    collation = deciding([subject, pattern], at)
    folds, deciding_one = searching(pattern, collation)
    pieces = _pieces(pattern.constant.lstrip("%"), "", subject, collation, at)
    before = ".*?" * pattern.constant.startswith("%")
    regex = f"{'(?i)' * folds}^({before}){_regex(pieces, _skips_spaces(subject, pattern))}"
    if types.is_unicode(subject.type):
        at.assume(assumptions.SURROGATE_PAIRS, subject)
    position = "COALESCE(length(substring({0} FROM {1})) + 1, 0)"
    if subject.nullable:
        position = f"CASE WHEN {{2}} IS NOT NULL THEN {position} END"
    return at.make(
        types.INT, position, deterministic([subject], deciding_one)[0], string(regex), subject
    )


def _skips_spaces(subject: Value, pattern: Value) -> bool:
    is_unicode = types.is_unicode(subject.type) or types.is_unicode(pattern.type)
    return not is_unicode and not is_trimmed(subject)


def _computed(
    subject: Value, negation: str, pattern: Value, escape: str, written: exp.Expr, at: Site
) -> Value:
    texts = [str(at.scope.value(each).constant or "") for each in operands(written, exp.Add)]
    if any("[" in each for each in texts):
        raise at.refuse("a pattern with a set is translated only if it is constant")
    at.assume(assumptions.COMPUTED_PATTERN, pattern)
    folds, deciding_one = searching(pattern, deciding([subject, pattern], at))
    template = f"{{}} {negation}{'I' * folds}LIKE {{}} ESCAPE {{}}"
    subjects = [subject]
    if _skips_spaces(subject, pattern) and not (texts[-1].endswith("%") and not escape):
        at.repeatable(pattern)
        subjects.append(subject.wrapped("rtrim({})"))
    pairs = (deterministic([each, pattern], deciding_one) for each in subjects)
    tests = [predicate(template, *pair, string(escape)) for pair in pairs]
    return joined("AND" if negation else "OR", tests)


def _pieces(
    pattern: str, escape: str, subject: Value, collation: Collation, at: Site
) -> list[_Piece]:
    marked = f"{re.escape(escape)}.?|" * bool(escape)
    pieces = []
    for piece in re.findall(rf"{marked}\[(?:{marked}[^]])*+\]?|.", pattern, re.DOTALL):
        if piece == escape or (piece[0] == "[" != escape and (piece[-1] != "]" or piece == "[]")):
            pieces.append(_NEVER)
        elif piece[0] == "[" != escape:
            members = _members(piece[1:-1], marked, subject, collation, at)
            pieces.append(
                _character(members[-1])
                if re.fullmatch(r"\\?[^^]", members)
                else _Piece("", f"[{members}]")
            )
        else:
            pieces.append({"%": _ANY, "_": _ONE}.get(piece) or _character(piece[-1]))
    return pieces


def _character(character: str) -> _Piece:
    return _Piece("\\" * (character in "%_\\") + character, escaped(character))


def _members(inside: str, marked: str, subject: Value, collation: Collation, at: Site) -> str:
    if inside == "^":
        raise at.refuse("the set [^] is not translated", "write the ^ outside brackets")
    members, ranges = "^" * inside.startswith("^"), []
    for member in re.findall(f"{marked}.-.|.", inside.removeprefix("^"), re.DOTALL):
        if len(member) < 3:
            members += "\\" * (member[-1] in "\\]^-[") + member[-1]
            continue
        is_clear = _RANGE.fullmatch(member) and (collation.ignores_case or member[0].isdigit())
        if not (is_clear or collation.is_binary) or member[0] > member[2]:
            instead = "list its characters, or use a binary collation"
            raise at.refuse(f"the range {member} depends on the collation's order", instead)
        if not collation.is_binary:
            at.assume(assumptions.RANGE_LETTERS, subject)
            ranges.append(member.lower())
        members += f"{escaped(member[0])}-{escaped(member[2])}"
    return members + _accented(ranges)


def _accented(ranges: list[str]) -> str:
    """Spell the accented letters that sort within ranges: `é` is after `e`, and so not in `a-e`."""
    runs: list[str] = []
    for letter in re.findall(f"[{assumptions.ACCENTED}]", bytes(range(256)).decode("latin-1")):
        base = assumptions.without_accents(letter).lower()
        if any(each[0] <= base < each[2] for each in ranges):
            is_next = runs and ord(runs[-1][-1]) + 1 == ord(letter)
            runs.append(f"{runs.pop()[0]}-{letter}" if is_next else letter)
    return "".join(runs)


def _regex(pieces: list[_Piece], skips_spaces: bool) -> str:
    if pieces[-1:] == [_ANY]:
        return "".join(each.regex for each in pieces[:-1])
    return "".join(each.regex for each in pieces) + " *" * skips_spaces + "$"
