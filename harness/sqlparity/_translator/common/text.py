"""PostgreSQL text that knows how tightly it binds, so that templates can place parentheses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import lru_cache
from itertools import count
from string import Formatter
from textwrap import wrap

from sqlparity._translator.common.layout import (
    ITEM,
    Piece,
    broken,
    continued,
    fits,
    hanging,
    indented,
)

_COMMENT_WIDTH = 96


class Binding(IntEnum):
    """PostgreSQL's precedence, loosest first. Its three levels of comparison count as one."""

    NONE = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    OTHER = auto()
    SUM = auto()
    PRODUCT = auto()
    POWER = auto()
    SUFFIX = auto()
    SIGN = auto()
    CAST = auto()
    ATOM = auto()


@dataclass(frozen=True)
class Sql:
    """An expression, and how tightly its outermost operator binds.

    Its `remark` is lines of comment, for a list that can put them above it.
    """

    text: str
    binding: Binding = Binding.ATOM
    remark: str = field(default="", kw_only=True)

    def __str__(self) -> str:
        return self.text


# A `str` goes in as it is, and a sequence with commas between its items.
Operand = Sql | str | int | Sequence[Sql]

_OPERATORS = {
    word: binding
    for binding, words in {
        Binding.OR: "OR",
        Binding.AND: "AND",
        Binding.NOT: "NOT",
        Binding.COMPARISON: "= <> != < <= > >= IS IN LIKE ILIKE SIMILAR BETWEEN ESCAPE",
        Binding.SUM: "+ -",
        Binding.PRODUCT: "* / %",
        Binding.POWER: "^",
        Binding.SUFFIX: "COLLATE AT ZONE",
        Binding.CAST: "::",
    }.items()
    for word in words.split()
}
_HOLE = "\0"
_SYMBOLS = "-+*/<>=~!@#%^&|?"
_PIECE = re.compile(rf"""\s*(?:'[^']*'|"[^"]*"|::|[{_SYMBOLS}]+|[\w.]+|\S)""")
_DEPTHS = {"(": 1, "[": 1, "CASE": 1, ")": -1, "]": -1, "END": -1}
_BEFORE_AN_OPERAND = frozenset(("", "(", "[", ",", "CASE", "WHEN", "THEN", "ELSE", "SELECT", "BY"))
_BREAKS = {"WHEN": ITEM, "ELSE": ITEM, "THEN": 1, "ORDER": 1, "FILTER": 1, "OVER": 1, "WITHIN": 1}
_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\\": r"\\"}
_CONTROL = r"\x00-\x1f\x7f\x85\u2028\u2029"


def sql(template: str, *operands: Operand, **named: Operand) -> Sql:
    """Fill a template as `str.format` does, with parentheses just where they are needed.

    Text of the user's goes in an operand, never in the template.
    """
    given = {**{str(number): each for number, each in enumerate(operands)}, **named}
    form = _read(template)
    if form.text == _HOLE and isinstance(only := given[form.holes[0][0]], Sql):
        return Sql(only.text, only.binding)
    texts = [_filled(given[name], left, right) for name, left, right in form.holes]
    line = _with_holes_filled(form.text, iter(texts))
    if fits(line):
        return Sql(line, form.binding)
    waiting = iter(texts)
    pieces = [replace(it, text=_with_holes_filled(it.text, waiting)) for it in form.pieces]
    return Sql(broken(pieces), form.binding)


def string(text: str) -> Sql:
    """Write a string constant."""
    quoted = text.replace("'", "''")
    if not re.search(f"[{_CONTROL}]", text):
        return Sql(f"'{quoted}'")
    escaped = re.sub(
        rf"[\\{_CONTROL}]", lambda it: _ESCAPES.get(it[0], rf"\u{ord(it[0]):04x}"), quoted
    )
    return Sql(f"E'{escaped}'")


def chain(operator: str, operands: Sequence[Sql]) -> Sql:
    """Join operands with AND, OR or `||`: on one line if they fit, and else on one each."""
    if len(operands) == 1:
        return operands[0]
    binding = _OPERATORS.get(operator, Binding.OTHER)
    first = _filled(operands[0], Binding.NONE, binding)
    rest = (f"{it.remark}{operator} {_filled(it, binding, binding)}" for it in operands[1:])
    parts = [first, *rest]
    line = " ".join(parts)
    return Sql(line if fits(line) else "\n".join(parts), binding, remark=operands[0].remark)


def case(
    branches: Iterable[tuple[Sql, Sql]], default: Sql | None = None, subject: Sql | None = None
) -> Sql:
    """Write a CASE, with a line for each branch if it is long."""
    lines = [
        test.remark + continued(hanging(f"WHEN {test}"), f"THEN {result}")
        for test, result in branches
    ]
    lines += [f"{default.remark}ELSE {default}"] if default else []
    opening = f"CASE {subject}" if subject else "CASE"
    line = " ".join([opening, *lines, "END"])
    return Sql(line if fits(line) else "\n".join([opening, *map(indented, lines), "END"]))


def call(name: str, arguments: Sequence[Sql]) -> Sql:
    """Write a call, with a line for each argument if it is long."""
    texts = [each.text for each in arguments]
    line = f"{name}({', '.join(texts)})"
    return Sql(line if fits(line) else name + enclosed(",\n".join(texts)))


def listed(items: Sequence[Sql]) -> Sql:
    """Write a list in parentheses, with as many items on each line as fit."""
    lines = [items[0].text]
    for item in items[1:]:
        lines += [f"{lines.pop()}, {item}" if fits(f"{lines[-1]}, {item}") else item.text]
    return Sql(enclosed(",\n".join(lines)))


def enclosed(text: str) -> str:
    """Put text in parentheses, which get their own lines if it has several."""
    return f"(\n{indented(text)}\n)" if "\n" in text else f"({text})"


def clause(keyword: str, items: Iterable[Sql | str]) -> str:
    """Write a list after its keyword: on that line if it fits, and else an item to a line."""
    texts = [item.remark + item.text if isinstance(item, Sql) else item for item in items]
    line = f"{keyword} {', '.join(texts)}"
    return line if fits(line) else keyword + "\n" + indented(",\n".join(texts))


def commented(text: str) -> str:
    """Make a comment of a sentence, whatever it holds."""
    return "\n".join(f"-- {line}" for line in wrap(" ".join(text.split()), _COMMENT_WIDTH))


def _filled(operand: Operand, left: Binding, right: Binding) -> str:
    if isinstance(operand, int):
        operand = Sql(str(operand), Binding.SIGN if operand < 0 else Binding.ATOM)
    if isinstance(operand, str):
        return operand
    if not isinstance(operand, Sql):
        line = ", ".join(texts := [each.text for each in operand])
        return line if fits(line) else ",\n".join(texts)
    return enclosed(operand.text) if _is_loose(operand.binding, left, right) else operand.text


def _is_loose(own: Binding, left: Binding, right: Binding) -> bool:
    if own in (Binding.OR, Binding.AND):
        # An AND beside an OR needs none, but readers do.
        return not {left, right} <= {own, Binding.NONE}
    if own is Binding.COMPARISON and Binding.NOT is left:
        return True
    return own <= left or own < right or own is right is Binding.COMPARISON


def _with_holes_filled(text: str, operands: Iterator[str]) -> str:
    first, *rest = text.split(_HOLE)
    return first + "".join(next(operands) + each for each in rest)


@dataclass(frozen=True)
class _Template:
    """Each of the `holes` in its text has a name, and the operators to its left and right."""

    text: str
    pieces: list[Piece]
    holes: list[tuple[str, Binding, Binding]]
    binding: Binding


@lru_cache(maxsize=4096)
def _read(template: str) -> _Template:
    fields = [(text, name) for text, name, _, _ in Formatter().parse(template)]
    numbers = count()
    names = (name or str(next(numbers)) for _, name in fields if name is not None)
    text = "".join(text + _HOLE * (name is not None) for text, name in fields)
    written = _PIECE.findall(text)
    words = ["", *(each.strip().upper() for each in written), ""]
    bindings, loosest = _operators(words)
    pieces, holes = [], []
    for index, word in enumerate(words[1:-1], 1):
        is_apart = written[index - 1][0].isspace()
        rank = _rank(words[index - 1], word, bindings[index]) if is_apart else None
        pieces.append(Piece(written[index - 1], _DEPTHS.get(word, 0), rank))
        # A hole within quotes has no operator beside it.
        sides = bindings[index - 1 : index + 2 : 2] if word == _HOLE else [Binding.NONE] * 2
        holes += [(next(names), sides[0], sides[1]) for _ in range(word.count(_HOLE))]
    return _Template(text, pieces, holes, loosest)


def _rank(before: str, word: str, binding: Binding) -> int | None:
    if before == ",":
        return ITEM
    is_infix = Binding.NONE < binding <= Binding.PRODUCT and binding is not Binding.NOT
    return binding if is_infix and before not in ("IS", "NOT", "DISTINCT") else _BREAKS.get(word)


def _operators(pieces: Sequence[str]) -> tuple[list[Binding], Binding]:
    """Return how each piece binds, and the loosest that is outside all parentheses."""
    bindings, loosest, depth, ranges = [Binding.NONE], Binding.ATOM, 0, set()
    for index, piece in enumerate(pieces[1:], 1):
        before = pieces[index - 1]
        is_symbol = piece != "" and piece[0] in _SYMBOLS
        binding = _OPERATORS.get(piece, Binding.OTHER if is_symbol else Binding.NONE)
        is_prefix = before in _BEFORE_AN_OPERAND or bindings[-1] is not Binding.NONE
        if piece == "BETWEEN":
            ranges.add(depth)
        elif piece == "AND" and depth in ranges:
            ranges.remove(depth)
            binding = Binding.COMPARISON
        elif f"{before} {piece}" in ("IS NOT", "DISTINCT FROM") or (
            piece == "NOT" and not is_prefix
        ):
            binding = Binding.COMPARISON
        elif binding is Binding.SUM and is_prefix:
            binding = Binding.SIGN
        if not depth and binding is not Binding.NONE:
            loosest = min(loosest, binding)
        depth += _DEPTHS.get(piece, 0)
        bindings.append(binding)
    return bindings, loosest
