"""Conditions that ask whether something exists. None means that we cannot tell."""

import operator
import re
from collections.abc import Mapping, Sequence

from sqlglot import exp

from sqlparity._translator.common.schema.definitions import Action, Definition
from sqlparity._translator.common.schema.objects import Objects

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
_LOOK_UPS = ("OBJECT_ID", "TYPE_ID", "SCHEMA_ID", "COL_LENGTH", "COLUMNPROPERTY")
_NAMING = re.compile(r"(\w+_)?(name|id|schema|owner)|parent_obj")
_SORTING = re.compile(r"x?type|sysstat|(table|object|routine|constraint)_type|is_user_defined")


class Guards:
    """A number among the `variables` is a count of objects: 0, or else 1."""

    def __init__(
        self, known: Objects, actions: Sequence[Action], variables: Mapping[str, str | int]
    ):
        self._known, self._actions, self._variables = known, actions, variables

    def holds(self, node: exp.Expr) -> bool | None:
        match node := node.unnest():
            case exp.Not():
                return _negated(self.holds(node.this))
            case exp.And() | exp.Or():
                sides, deciding = {*map(self.holds, node.flatten())}, isinstance(node, exp.Or)
                return deciding if deciding in sides else None if None in sides else not deciding
            case exp.Exists():
                return self._has_rows(node.this)
            case exp.Is(expression=exp.Null()) if _function(node.this) in _LOOK_UPS:
                return _negated(self._looks_up(node.this))
            case exp.Binary() if type(node) in _COMPARISONS:
                left, right = self.number(node.left), self.number(node.right)
                if left is not None and right is not None and right in (0, 1):
                    return bool(_COMPARISONS[type(node)](left, right))
        return None

    def number(self, node: exp.Expr) -> int | None:
        match node := node.unnest():
            case exp.Literal() if node.is_int:
                return int(node.name)
            case exp.Select(expressions=[item]) if _function(item.unalias()) == "COUNT":
                found = self._has_rows(node)
                return None if found is None else int(found)
        # A script is meant to work, so nothing before has failed.
        held = (
            0
            if node.name.upper().lstrip("@") == "ERROR"
            else self._variables.get(node.name.upper())
        )
        return held if isinstance(held, int) else None

    def _looks_up(self, call: exp.Expr) -> bool | None:
        function, names = _function(call), _names_in(call)
        views = {"SCHEMA_ID": "schemas", "OBJECT_ID": "objects", "TYPE_ID": "types"}
        return self._exists(names, {views.get(function, "columns")}) if names else None

    def _has_rows(self, select: exp.Expr) -> bool | None:
        tables = [*select.find_all(exp.Table)]
        if not isinstance(select, exp.Select) or not (where := select.args.get("where")):
            return self._has_own_rows(tables, [])
        tests = [*where.this.flatten()] if isinstance(where.this, exp.And) else [where.this]
        views = [_catalog_view(table) for table in tables]
        if not views or not all(views):
            return self._has_own_rows(tables, tests)
        names = {name for test in tests if _is_naming(test) for name in _names_in(test)}
        found = self._exists(names, {*views}) if names else None
        return None if found and not all(map(_is_plain, tests)) else found

    def _exists(self, names: set[str], views: set[str]) -> bool | None:
        if views <= {"schemas", "schemata"}:
            return names <= {"dbo", *self._known.schemas}
        asked = {_PARTS[view] for view in views if view in _PARTS}
        listed = asked or ({"rules"} if "objects" in views else set())
        for each in self._known.objects.values():
            own, parts = each.name.casefold(), {kind: _parts_of(each, kind) for kind in listed}
            if each.refusal and each.kind in ("table", "view") and own in names:
                return None
            seen = names & {own}.union(*parts.values())
            owners = {each.schema} if each.schema else self._known.own_schemas
            if seen and names - seen <= {owner.casefold() for owner in owners}:
                return all(names & parts[kind] for kind in asked) or None
        return False

    def _has_own_rows(self, tables: list[exp.Table], tests: list[exp.Expr]) -> bool | None:
        """A table has no row with a text that was never put in it, as in a log of migrations."""
        named = [t for t in self._known.of_kind("table") if t.name.casefold() == _only(tables)]
        if len(named) != 1 or named[0].refusal:
            return None
        writes = [a.origin for a in self._actions if a.table in (named[0], None) and not a.restarts]
        texts = [t.expression.name.lower() for t in tests if _is_naming(t)]
        is_unseen = any(all(text not in w.text.lower() for w in writes) for text in texts)
        are_plain = all(re.match(r"(?is)INSERT\b(?!.*\bSELECT\b)", w.text) for w in writes)
        return False if not writes or (is_unseen and are_plain) else None


def _only(tables: list[exp.Table]) -> str:
    return tables[0].name.casefold() if len(tables) == 1 else ""


def _negated(value: bool | None) -> bool | None:
    return None if value is None else not value


def _function(node: exp.Expr) -> str:
    return node.name.upper() if isinstance(node, exp.Anonymous) else ""


def _catalog_view(table: exp.Table) -> str:
    name = table.name if table.db.lower() in ("", "dbo") else f"{table.db}.{table.name}"
    found = _CATALOG_VIEW.fullmatch(re.sub(r"^sys\.(?=sys|user_|all_|dba_)", "", name.lower()))
    return found[1] if found and not table.catalog else ""


def _is_text(node: exp.Expr) -> bool:
    return node.is_string or isinstance(node, exp.National)


def _names_in(node: exp.Expr) -> set[str]:
    """Return the parts of the names that a test or a look-up spells in strings."""
    if _is_text(node):
        return {part.strip('[]"').casefold() for part in node.name.split(".")}
    if isinstance(node, exp.EQ):
        return _names_in(node.left) | _names_in(node.right)
    counted = {"COL_LENGTH": 2, "COLUMNPROPERTY": 2, "UPPER": 1} | dict.fromkeys(_LOOK_UPS[:3], 1)
    return set().union(*map(_names_in, node.expressions[: counted.get(_function(node), 0)]))


def _is_naming(test: exp.Expr) -> bool:
    return isinstance(test, exp.EQ) and bool(_names_in(test)) and not _is_sorting(test)


def _is_sorting(test: exp.Expr) -> bool:
    """Whether it asks only what kind of object it is, which the guarded statement tells too."""
    asks = any(_function(each) == "OBJECTPROPERTY" for each in test.walk())
    return asks or all(_SORTING.fullmatch(c.name.lower()) for c in test.find_all(exp.Column))


def _is_plain(test: exp.Expr) -> bool:
    are_names = all(_NAMING.fullmatch(each.name.lower()) for each in test.find_all(exp.Column))
    joins = isinstance(test, exp.EQ) and isinstance(test.right, exp.Column)
    return _is_sorting(test) or (are_names and (joins or _is_naming(test)))


def _parts_of(table: Definition, kind: str) -> set[str]:
    if kind == "columns":
        return {column.name.casefold() for column in table.columns}
    return {it.name.casefold() for it in table.rules} | {it.default_key for it in table.columns}
