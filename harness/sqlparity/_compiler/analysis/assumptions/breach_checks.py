"""Source SQL that watches its own values, and raises when one breaks an assumption."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.finding import assumption_uses
from sqlparity._compiler.analysis.assumptions.uses import AssumptionUse
from sqlparity._compiler.analysis.collated import collation_of
from sqlparity._compiler.analysis.keys import occurrences
from sqlparity._compiler.analysis.scripts import Analysis
from sqlparity._compiler.annotations import (
    CONFLICT_TARGET,
    ENUM_LABELS,
    EXISTING_ROW,
    NAME,
    PROPOSED_ROW,
    WRITTEN_ROW,
)
from sqlparity._compiler.catalog import Bound
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.facts import facts, type_of
from sqlparity._compiler.frontend.types.calls import call
from sqlparity._compiler.frontend.types.datatypes import data_type
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.printing.printer import print_tree
from sqlparity._compiler.rewrite.expanding import expanded
from sqlparity._compiler.rewrite.queries.scopes import repoint
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.trees import Contents, group_keys, native_type, table_alias
from sqlparity._compiler.writes import writes_in
from sqlparity._core.compiled import Assumption
from sqlparity._core.scripts import Statement, Step, map_statements
from sqlparity._syntax.queries.walks import nodes_of

_WATCHER = """CREATE OR REPLACE FUNCTION {name}(value anyelement, other anycompatible DEFAULT 0)
RETURNS anyelement LANGUAGE plpgsql AS $$
BEGIN
  IF {breach} THEN RAISE 'sqlparity breach'; END IF;
  RETURN value;
END $$"""


def breach_check(
    analysis: Analysis, assumption: Assumption, postgres: Dialect, dialects: Sequence[Dialect]
) -> tuple[Step, ...] | None:
    """Return PostgreSQL steps that raise `sqlparity breach`; None if there is nothing to watch."""
    watchers: dict[str, str] = {}
    texts: list[str] = []
    for each in analysis.statements:
        tree = None
        if isinstance(bound := each.action, Bound):
            context = Context(postgres, each.catalog, bound.location, Names(bound.names))
            tree = expanded(Contents(bound.tree), context).tree.copy()
        uses = (use for d in dialects for use in assumption_uses(tree, d)) if tree else ()
        watched = [use for use in uses if use.name == assumption.name and _can_watch(use)]
        _watch_all(watched, watchers)
        texts.append(print_tree(runnable(tree, postgres), postgres) if tree and watched else "")
    if not watchers:
        return None
    definitions = [
        Statement(_WATCHER.format(name=name, breach=breach), assumption.location)
        for breach, name in watchers.items()
    ]
    steps = map_statements(analysis.script.steps, lambda s: replace(s, text=texts.pop(0) or s.text))
    return (*definitions, *steps)


def _can_watch(use: AssumptionUse) -> bool:
    """A watcher would make text of an enum, and PostgreSQL then reject the statement."""
    known = facts(use.value)
    return bool(use.breach) and not (known.type.element or known).labels


def name_enums(tree: exp.Expr, postgres: Dialect) -> None:
    """Have each cast to an enum, which binding made a cast to text, name that type again."""
    for cast in nodes_of(tree, exp.Cast):
        if ENUM_LABELS.get(cast.to) and (name := NAME.get(cast.to)):
            cast.set("to", native_type(postgres.spelling.qualified(name)))


def runnable(statement: exp.Expr, postgres: Dialect) -> exp.Expr:
    """Give back what binding took: the names of enums, and an INSERT's alias and ON CONFLICT."""
    name_enums(statement, postgres)
    for insert in (each for each in writes_in(statement) if isinstance(each, exp.Insert)):
        if returning := insert.args.get("returning"):
            insert.this.this.set("alias", table_alias(WRITTEN_ROW.of(returning)))
        if conflict := insert.args.get("conflict"):
            insert.this.this.set("alias", table_alias(EXISTING_ROW.of(conflict)))
            repoint(conflict, PROPOSED_ROW.of(conflict), "excluded")
            conflict.set("conflict_keys", None)
            conflict.args["action"].set(
                "this", f"{CONFLICT_TARGET.of(conflict)} {conflict.text('action')}"
            )
    return statement


def _watch_all(uses: list[AssumptionUse], watchers: dict[str, str]) -> None:
    """Pass each value through the function that `watchers` names for its breach."""
    # Twins are found first, since a watched value is no longer equal to them.
    places = [(_test_of(use), use.other, _alike(use.value)) for use in uses if use.breach]
    done: set[tuple[int, str]] = set()
    for breach, other, nodes in places:
        watcher = watchers.setdefault(breach, f"sqlparity_watch_{len(watchers)}")
        unwatched = other.copy() if other else None
        for node in nodes:
            if (id(node), breach) not in done:
                done.add((id(node), breach))
                _watch(node, watcher, unwatched)


def _test_of(use: AssumptionUse) -> str:
    """PostgreSQL cannot search text under a collation that ignores case."""
    values = filter(None, (use.value, use.other))
    name = '(value COLLATE "default")' if collation_of(values).is_icu else "value"
    return re.sub(r"\bvalue\b", name, use.breach or "")


def _alike(value: exp.Expr) -> list[exp.Expr]:
    """List a value and its twins, which must stay equal to it for GROUP BY and DISTINCT."""
    select = value.find_ancestor(exp.Select)
    if select is None or not (group_keys(select) or select.args.get("distinct")):
        return [value]
    return [value, *occurrences(select, [value])]


def _watch(node: exp.Expr, watcher: str, other: exp.Expr | None) -> None:
    typed = exp.Cast(to=data_type(type_of(node)))
    checked = call(watcher, typed, *([other.copy()] if other else []))
    node.replace(exp.Cast(this=checked, to=typed.to.copy()))
    typed.set("this", node)
