"""Conditions that ask whether something exists. None means that we cannot tell."""

import operator
import re
from collections.abc import Mapping, Sequence

from sqlglot import exp

from sqlparity._translator.common.nodes import operands
from sqlparity._translator.common.schema.definitions import Action, Definition
from sqlparity._translator.common.schema.losses import Losses
from sqlparity._translator.common.schema.seeds import counted_rows, is_text

_COMPARISONS = {
    exp.EQ: operator.eq,
    exp.NEQ: operator.ne,
    exp.GT: operator.gt,
    exp.GTE: operator.ge,
    exp.LT: operator.lt,
    exp.LTE: operator.le,
}
_CATALOG_VIEW = re.compile(
    r"(?:sys\.?|information_schema\.|user_|all_|dba_)(?:all_|tab_|check_|default_|key_|table_)?"
    r"(objects|tables|views|sequences|synonyms|triggers|procedures|routines|types|schemas|schemata"
    r"|columns|cols|indexes|constraints|foreign_keys)"
)
_PARTS = {"columns": "columns", "cols": "columns"} | dict.fromkeys(
    ("indexes", "constraints", "foreign_keys"), "rules"
)
_KINDS = {
    **{f"{kind}s": kind for kind in ("view", "sequence", "synonym", "type")},
    "base tables": "table",
}
_TYPE_CODES = {
    **dict.fromkeys(("U", "TABLE", "BASE TABLE"), "base tables"),
    **dict.fromkeys(("V", "VIEW"), "views"),
}
_LOOK_UPS = ("OBJECT_ID", "TYPE_ID", "SCHEMA_ID", "COL_LENGTH", "COLUMNPROPERTY")
_NAMING = re.compile(r"(?!referenced_|r_)(\w+_)?(name|id|schema|owner)|parent_obj")
_SORTING = re.compile(r"x?type|sysstat|(table|object|routine|constraint)_type|is_user_defined")


# What a variable is known to hold: a text or a count. It has 0 if a look-up left it NULL.
Held = str | int | None


class Guards:
    def __init__(self, known: Losses, actions: Sequence[Action], variables: Mapping[str, Held]):
        self._known, self._actions, self._variables = known, actions, variables

    def holds(self, node: exp.Expr) -> bool | None:
        match node := node.unnest():
            case exp.Not():
                return _negated(self.holds(node.this))
            case exp.And() | exp.Or():
                sides, deciding = {*map(self.holds, node.flatten())}, isinstance(node, exp.Or)
                return deciding if deciding in sides else None if None in sides else not deciding
            case exp.Exists():
                count = self._count(node.this)
                return None if count is None else count > 0
            case exp.Is(expression=exp.Null()) if _function(node.this) in _LOOK_UPS:
                return _negated(self._looks_up(node.this))
            case exp.Is(expression=exp.Null(), this=exp.Parameter() as variable):
                held = self._variables.get(variable.name.upper())
                return False if isinstance(held, str) else True if held == 0 else None
            case exp.Binary() if type(node) in _COMPARISONS:
                left, right = self.number(node.left), self.number(node.right)
                if left is not None and right is not None:
                    return bool(_COMPARISONS[type(node)](left, right))
        return None

    def number(self, node: exp.Expr) -> int | None:
        match node := node.unnest():
            case exp.Literal() if node.is_int:
                return int(node.name)
            case exp.Select(expressions=[item]) if _function(item.unalias()) == "COUNT":
                return self._count(node)
        if "ERROR" not in self._variables and node.name.upper().lstrip("@") == "ERROR":
            return 0  # A script is meant to work, so nothing before has failed.
        held = self._variables.get(node.name.upper())
        return held if isinstance(held, int) else None

    def _looks_up(self, call: exp.Expr) -> bool | None:
        function, names = _function(call), _names_in(call)
        views = {"SCHEMA_ID": "schemas", "OBJECT_ID": "objects", "TYPE_ID": "types"}
        view = views.get(function, "columns")
        if function == "OBJECT_ID" and call.expressions[1:]:
            view = _TYPE_CODES.get(call.expressions[1].name.strip().upper(), view)
        return self._exists(names, {view}) if names else None

    def _count(self, select: exp.Expr) -> int | None:
        """Count the rows that meet a query's WHERE. A catalog has one for each name."""
        if not isinstance(select, exp.Select) or select.find(exp.Group, exp.Having):
            return None
        tables, where = [*select.find_all(exp.Table)], select.args.get("where")
        tests = [*operands(where.this, exp.And)] if where else []
        views = [_catalog_view(table) for table in tables]
        if not views or not all(views):
            table = (
                self._known.relation(self._known.name_of(tables[0])) if len(tables) == 1 else None
            )
            return counted_rows(table, select, tests, self._actions) if table else None
        views += filter(None, map(_sorted_view, tests))
        names = {name for test in tests if _is_naming(test) for name in _names_in(test)}
        found = self._exists(names, {*views}) if names else None
        return None if found is None or (found and not all(map(_is_plain, tests))) else int(found)

    def _exists(self, names: set[str], views: set[str]) -> bool | None:
        if views <= {"schemas", "schemata"}:
            return names <= {"dbo", *self._known.schemas}
        asked = {_PARTS[view] for view in views if view in _PARTS}
        if asked and "types" in views:
            return None
        listed = asked or ({"rules"} if "objects" in views else set())
        kinds = {_KINDS[view] for view in views if view in _KINDS}
        for each in self._known.objects.values():
            own, parts = each.name.casefold(), {kind: _parts_of(each, kind) for kind in listed}
            if each.refusal and each.kind in ("table", "view") and own in names:
                return None
            if own in names and kinds and each.kind not in kinds:
                continue
            seen = names & {own}.union(*parts.values())
            owners = {each.schema} if each.schema else self._known.own_schemas
            if seen and names - seen <= {owner.casefold() for owner in owners}:
                return all(names & parts[kind] for kind in asked) or None
        return False


def _negated(value: bool | None) -> bool | None:
    return None if value is None else not value


def _function(node: exp.Expr) -> str:
    return node.name.upper() if isinstance(node, exp.Anonymous) else ""


def _catalog_view(table: exp.Table) -> str:
    name = table.name if table.db.lower() in ("", "dbo") else f"{table.db}.{table.name}"
    found = _CATALOG_VIEW.fullmatch(re.sub(r"^sys\.(?=sys|user_|all_|dba_)", "", name.lower()))
    if not found or table.catalog:
        return ""
    # INFORMATION_SCHEMA lists views among its tables.
    is_base = found[1] == "tables" and table.db.lower() != "information_schema"
    return "base tables" if is_base else found[1]


def _names_in(node: exp.Expr) -> set[str]:
    """Return the parts of the names that a test or a look-up spells in strings."""
    if is_text(node):
        return {part.strip('[]"').casefold() for part in node.name.split(".")}
    if isinstance(node, exp.EQ):
        return _names_in(node.left) | _names_in(node.right)
    counted = {"COL_LENGTH": 2, "COLUMNPROPERTY": 2, "UPPER": 1} | dict.fromkeys(_LOOK_UPS[:3], 1)
    return set().union(*map(_names_in, node.expressions[: counted.get(_function(node), 0)]))


def _is_naming(test: exp.Expr) -> bool:
    is_equality = isinstance(test, exp.EQ) and _is_of_names(test)
    return is_equality and bool(_names_in(test)) and not _is_sorting(test)


def _is_of_names(test: exp.Expr) -> bool:
    return all(_NAMING.fullmatch(each.name.lower()) for each in test.find_all(exp.Column))


def _is_sorting(test: exp.Expr) -> bool:
    """Whether it asks only what kind of object it is, which the guarded statement tells too."""
    asks = any(_function(each) == "OBJECTPROPERTY" for each in test.walk())
    return asks or all(_SORTING.fullmatch(c.name.lower()) for c in test.find_all(exp.Column))


def _sorted_view(test: exp.Expr) -> str | None:
    """Return the one kind of object that a test such as `type IN ('U')` asks for."""
    codes = [each.name.strip().upper() for each in test.walk() if is_text(each)]
    is_one = isinstance(test, exp.EQ | exp.In) and len(codes) == 1 and _is_sorting(test)
    return _TYPE_CODES.get(codes[0]) if is_one else None


def _is_plain(test: exp.Expr) -> bool:
    joins = isinstance(test, exp.EQ) and isinstance(test.right, exp.Column)
    return _is_sorting(test) or _is_naming(test) or (joins and _is_of_names(test))


def _parts_of(table: Definition, kind: str) -> set[str]:
    if kind == "columns":
        return {column.name.casefold() for column in table.columns}
    return {it.name.casefold() for it in table.rules} | {it.default_key for it in table.columns}
