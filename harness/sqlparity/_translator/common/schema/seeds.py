"""The rows that a script has inserted so far, as a guard of a seed or a migration asks for them."""

from collections.abc import Iterable, Sequence

from sqlglot import exp

from sqlparity._syntax import statements as tree
from sqlparity._translator.common.schema.definitions import Action, Definition, Field

_Row = dict[Field, exp.Expr]


def counted_rows(
    table: Definition, select: exp.Select, tests: Sequence[exp.Expr], actions: Iterable[Action]
) -> int | None:
    """Count those that pass every test, or return None if we cannot tell."""
    counts_values = any(it.find(exp.Anonymous) and it.find(exp.Column) for it in select.expressions)
    if table.kind != "table" or table.refusal or counts_values:
        return None
    count = 0
    for action in actions:
        if action.table not in (table, None) or action.restarts or action.keeps_rows:
            continue
        if not (rows := _inserted(action, table)):
            return None
        for row in rows:
            answers = {_passes(row, test) for test in tests}
            if None in answers and False not in answers:
                return None
            count += all(answers)
    return count


def is_text(node: exp.Expr) -> bool:
    return node.is_string or isinstance(node, exp.National)


def _inserted(action: Action, table: Definition) -> list[_Row]:
    """Return the rows of a plain INSERT with VALUES, and none for any other statement."""
    made = action.origin.statement
    is_plain = not action.refusal and not any(it.subject is table for it in action.triggers)
    node = made.body.read() if is_plain and isinstance(made, tree.QueryOrWrite) else None
    if not isinstance(node, exp.Insert) or not isinstance(node.expression, exp.Values):
        return []
    by_name = {each.name.casefold(): each for each in table.columns}
    listed = [by_name.get(each.name.casefold()) for each in node.this.expressions]
    columns, rows = [*filter(None, listed or table.columns)], node.expression.expressions
    if not action.table or any(len(row.expressions) != len(columns) for row in rows):
        return []
    return [dict(zip(columns, row.expressions, strict=True)) for row in rows]


def _passes(row: _Row, test: exp.Expr) -> bool | None:
    """Only constants that are the same, or that differ under any collation, can tell."""
    if not isinstance(test, exp.EQ) or not isinstance(test.left, exp.Column):
        return None
    for column, cell in row.items():
        if column.name.casefold() == test.left.name.casefold() and column.type:
            if cell.is_int and test.right.is_int:
                return bool(cell.to_py() == test.right.to_py())
            if is_text(cell) and is_text(test.right):
                own, wanted = (each.name.lower().rstrip() for each in (cell, test.right))
                is_character = "char" in column.type.read().text("kind").lower()
                if is_character and own != wanted and (own + wanted).isascii():
                    return False
                return cell.name == test.right.name or None
    return None
