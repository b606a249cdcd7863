"""What one translation knows and gathers, whatever part of a statement it is in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace

from sqlglot import exp

from sqlparity._core.compiled import Assumption
from sqlparity._core.errors import InvalidSqlError, Location, RefusalError, did_you_mean
from sqlparity._core.scripts import Statement
from sqlparity._core.targets import PortSettings
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import Call
from sqlparity._translator.common.assumptions import AssumptionKind
from sqlparity._translator.common.catalog import Catalog, Relation
from sqlparity._translator.common.dialect import Dialect
from sqlparity._translator.common.values import COLLATION, TEXT, Value

Place = exp.Expr | tree.Node | Location
_MOST_DEPTH = 500
_MOST_CHARACTERS = 1_000_000
_STEPS_FOR_A_NODE = 200
BY_HAND = "write this port by hand, as NAME.postgres.sql, and prove it"


@dataclass
class Context:
    """`location` is the statement at hand. `variables` are by lower-case name, without the sign.

    A name with no schema is sought first in `schema`, which is that of the view at hand. `define`
    translates DDL within a query. A recursion raises past `most_levels`, or never if that is 0; it
    is `None` where the statement does not decide that, as in a view.
    """

    dialect: Dialect
    settings: PortSettings
    catalog: Catalog
    location: Location
    variables: dict[str, Value] = field(default_factory=dict)
    assumptions: dict[str, Assumption] = field(default_factory=dict)
    uses_collation: bool = False
    schema: str = ""
    most_levels: int | None = None
    define: Callable[[tree.Statement, Call, Context], list[Statement]] | None = None
    _depth: int = 0
    _steps_left: int = 0

    def fresh(self) -> Context:
        """Return one that has gathered nothing, and whose new tables this one will not see."""
        catalog = Catalog(**{name: copy(part) for name, part in vars(self.catalog).items()})
        return Context(self.dialect, self.settings, catalog, self.location)

    @contextmanager
    def within(self, node: exp.Expr) -> Iterator[None]:
        """Hold the translation of a node to the limits on depth and on work."""
        if not self._depth:
            self._steps_left = _STEPS_FOR_A_NODE * self._size(node)
        self._steps_left -= 1
        if self._steps_left < 0:
            reason = f"the translation would be over {_STEPS_FOR_A_NODE} times the source's size"
            raise self.refuse(node, reason)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def _size(self, root: exp.Expr) -> int:
        """Count a tree's nodes, unless it is too deep. A chain of AND, OR or UNION is one level."""
        nodes = [(root, 0)]
        for node, depth in nodes:
            if depth > _MOST_DEPTH:
                raise self.too_deep(node)
            is_chain = isinstance(node, exp.Connector | exp.SetOperation)
            for each in node.iter_expressions():
                is_alike = is_chain and each.key == node.key
                is_link = is_alike and each.args.get("distinct") == node.args.get("distinct")
                nodes.append((each, depth + (not is_link)))
        return len(nodes)

    def bounded(self, result: Value, node: exp.Expr) -> Value:
        """Stop nested wrappers that each repeat their operand."""
        if len(result.text) > _MOST_CHARACTERS:
            reason = f"this would be longer than the limit of {_MOST_CHARACTERS:,} characters"
            raise self.refuse(node, reason, "compute its parts in a subquery")
        return result

    def too_deep(self, node: Place) -> RefusalError:
        reason = f"this is nested deeper than the limit of {_MOST_DEPTH} levels"
        return self.refuse(node, reason, "compute its parts in a subquery")

    def place(self, node: Place) -> Location:
        """Return where a node starts in the source, or else the nearest thing around it."""
        if not isinstance(node, exp.Expr):
            return node if isinstance(node, Location) else node.place
        around: exp.Expr | None = node
        while around is not None:
            if starts := [(it.meta["line"], it.meta["col"]) for it in around.walk() if _placed(it)]:
                return Location(self.location.path, *min(starts))
            around = around.parent
        return self.location

    def refuse(self, node: Place, reason: str, instead: str = BY_HAND) -> RefusalError:
        """Make the error for valid source that has no translation."""
        return RefusalError(f"{reason}; {instead}", self.place(node))

    def refuse_after(self, cause: RefusalError, node: Place, what: str) -> RefusalError:
        """Make the error for a use of something that the schema's translation refused."""
        error = RefusalError(f"{what} is not translated: {cause}", self.place(node))
        error.__cause__ = cause
        return error

    def invalid(self, node: Place, message: str) -> InvalidSqlError:
        """Make the error for what the source's own database would reject."""
        return InvalidSqlError(message, self.place(node))

    def only(self, node: exp.Expr, *arguments: str) -> None:
        """Refuse a node that has any other argument, so that none is dropped in silence."""
        for name, given in node.args.items():
            if given and name not in arguments:
                part = given[0] if isinstance(given, list) else given
                what = f"{name.strip('_').upper()} in this {node.key.upper()} is not translated"
                raise self.refuse(part if isinstance(part, exp.Expr) else node, what)

    def assume(self, kind: AssumptionKind, node: Place, *values: Value) -> None:
        """Note that the translation is exact only if something holds of these values."""
        found = Assumption(
            kind.name,
            kind.text,
            self.location if kind.name in self.assumptions else self.place(node),
            columns=frozenset().union(*(each.columns for each in values)),
            parameters=frozenset().union(*(each.parameters for each in values)),
            broken_by_source=any(kind.is_broken_by(each.constant) for each in values),
            source_error=kind.source_error,
            remedy=kind.remedy,
        )
        self.inherit([found])

    def inherit(self, assumptions: Iterable[Assumption]) -> None:
        """Take on assumptions, such as those of a view. Each name is kept once."""
        for new in assumptions:
            old = self.assumptions.get(new.name, new)
            self.assumptions[new.name] = replace(
                old,
                columns=old.columns | new.columns,
                parameters=old.parameters | new.parameters,
                broken_by_source=old.broken_by_source or new.broken_by_source,
            )

    def collated(self, value: Value) -> Value:
        """Return text with the collation that ignores case."""
        if value.ignores_case:
            return value
        self.uses_collation = True
        held = value.held if value.held.is_text else TEXT
        return replace(value.wrapped("{} COLLATE " + COLLATION), held=held, ignores_case=True)

    def key(self, schema: str, name: str) -> tuple[str, str]:
        """Return what the catalog finds an object by, given its names as the source stores them."""
        owner = self.dialect.key(schema)
        is_own = owner in self.catalog.own_schemas or owner == self.dialect.usual_schema
        return "" if is_own else owner, self.dialect.key(name)

    def relation(self, table: exp.Table) -> Relation:
        """Find a table or view that can be used, and take on its assumptions."""
        if table.catalog and self.dialect.key(table.catalog) not in self.catalog.own_databases:
            raise self.refuse(table, "this names another database", "name only the script's own")
        schema, name = (self.dialect.name(table.args.get(part)) for part in ("db", "this"))
        relations = self.catalog.relations
        keys = (self.key(schema or self.schema, name), self.key(schema, name))
        if not (found := next(filter(None, map(relations.get, keys)), None)):
            hint = did_you_mean(name, (each.name for each in relations.values()))
            shown = f"{schema}.{name}" if schema else name
            raise self.invalid(table, f"the schema has no table or view '{shown}'{hint}")
        if found.refusal:
            raise self.refuse_after(found.refusal, table, f"the {found.kind} '{found.name}'")
        self.inherit(found.assumptions)
        return found


def _placed(node: exp.Expr) -> bool:
    return bool(node.meta_get("line"))
