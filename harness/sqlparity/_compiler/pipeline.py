"""Rewrites a bound tree for a target, by the rules of that target in order."""

from dataclasses import dataclass, field, replace

from sqlglot import exp

from sqlparity._compiler.analysis.assumptions.finding import assume, assume_marker_is_free
from sqlparity._compiler.analysis.carried import operations_on_carried
from sqlparity._compiler.analysis.caseless import caseless_uses
from sqlparity._compiler.analysis.collated import has_icu_text, unported_uses
from sqlparity._compiler.annotations import CASELESS
from sqlparity._compiler.blocks.clock import with_one_instant
from sqlparity._compiler.blocks.planning import plan
from sqlparity._compiler.blocks.steps import Change, Command, Step, flattened
from sqlparity._compiler.blocks.writer import BlockWriter
from sqlparity._compiler.catalog import Bound, Catalog
from sqlparity._compiler.ddl.storage import require_held
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.locks import LOCK
from sqlparity._compiler.places import used_at
from sqlparity._compiler.rewrite.caseless.queries import ICU_RULES
from sqlparity._compiler.rewrite.expanding import expanded
from sqlparity._compiler.rewrite.rules import Context, Rule, apply_rules
from sqlparity._compiler.trees import Contents, copy_tree, facts_in
from sqlparity._core.compiled import Assumption, FiredRule
from sqlparity._core.errors import Location, RefusalError
from sqlparity._syntax.queries.walks import nodes_of


@dataclass(frozen=True)
class Phases:
    """A target's rules. The phases run in this order, and so do the rules of each.

    They run on each step that `blocks/planning.py` makes of a statement.
    `writes` see only the root of a statement, and may make a `Block` of several statements.
    `queries` write PostgreSQL that means the same, in shapes that the target has.
    `values` lower each operator, function and constant to the target's own.
    `finishing` rules see lowered values, and write the target's own clauses.
    """

    writes: tuple[Rule, ...] = ()
    queries: tuple[Rule, ...] = ()
    values: tuple[Rule, ...] = ()
    finishing: tuple[Rule, ...] = ()


@dataclass
class Translator:
    """Translates the statements of one script, and gathers their assumptions and fired rules."""

    dialect: Dialect
    phases: Phases
    # A routine's statements can declare no variable of their own.
    is_for_routine: bool = False
    assumptions: dict[str, Assumption] = field(default_factory=dict)
    rules: dict[str, FiredRule] = field(default_factory=dict)
    # The views that the statement has reached so far, since many paths may lead to one.
    _views: set[int] = field(default_factory=set, init=False)

    def context(self, catalog: Catalog, place: Location) -> Context:
        """Start on a statement."""
        return Context(self.dialect, catalog, place, Names(), self.assumptions, self.rules)

    def steps(self, bound: Bound, catalog: Catalog, block: BlockWriter) -> list[Step]:
        """Translate a query or a write, which may take several steps of a block."""
        self._views.clear()
        bound, context = self._checked(bound, catalog, is_statement=True)
        planned = plan(bound.tree, block, context)
        steps = [each for step in planned for each in self._written(step, block, context)]
        if not self.is_for_routine:
            steps = with_one_instant(steps, block, context)
        for step in flattened(steps):
            if not isinstance(step, Command):
                step.tree = self._lowered(step.tree, bound, context)
        return block.shortened(steps)

    def whole(self, bound: Bound, catalog: Catalog, is_view: bool = False) -> exp.Expr:
        """Translate a view's query or a formula, which must stay one tree."""
        self._views.clear()
        return self._whole(bound, catalog, is_view)

    def _whole(self, bound: Bound, catalog: Catalog, is_view: bool = False) -> exp.Expr:
        bound, context = self._checked(bound, catalog)
        context = replace(context, is_view=is_view)
        if locked := next(filter(LOCK.is_on, nodes_of(bound.tree, exp.Table)), None):
            context.refuse(
                locked, "a view cannot lock rows", "lock them in the query that reads it"
            )
        return self._lowered(copy_tree(bound.tree), bound, context)

    def formula(self, bound: Bound, catalog: Catalog) -> exp.Expr:
        """Translate a check, default or generated value."""
        tree = self.whole(bound, catalog)
        if tree.find(exp.Query):
            raise RefusalError("it would need a subquery; simplify it", bound.location)
        for column in tree.find_all(exp.Column):
            column.set("table", None)
        value: exp.Expr = tree.this.pop()
        return value

    def _checked(
        self, bound: Bound, catalog: Catalog, is_statement: bool = False
    ) -> tuple[Bound, Context]:
        """Start on a tree, and expand it, unless the target cannot have something that it uses."""
        context = replace(self.context(catalog, bound.location), names=Names(bound.names))
        for column, place in bound.reads:
            require_held(column, place, context)
        contents = Contents(bound.tree)
        for value in caseless_uses(contents, is_statement):
            name = CASELESS.of(value)
            reason = f"column '{name}' is citext, which {context.product} only stores and returns"
            context.refuse(value, reason, f"use lower({name}::text), or add a hand-written file")
        if bound.postgres_only:
            first = bound.postgres_only[0]
            raise RefusalError(first.message, first.location or bound.location)
        contents = expanded(contents, context)
        bound = replace(bound, tree=contents.tree)
        for use in unported_uses(bound.tree) if has_icu_text(contents.facts) else ():
            context.refuse(*use)
        for node, operation in operations_on_carried(contents):
            instead = "do without it, or add a hand-written file for this target"
            context.refuse(node, f"{operation} is only supported on PostgreSQL", instead)
        for view in (each for each in bound.views if id(each) not in self._views):
            self._views.add(id(view))
            # What refuses a view refuses its readers, and they assume what it assumes.
            with used_at(bound.location, f"view '{view.name}'"):
                self._whole(view.bound, catalog)
        assume(bound.tree, context)
        return bound, context

    def _written(self, step: Step, block: BlockWriter, context: Context) -> list[Step]:
        if not isinstance(step, Change):
            return [step]
        trees = [step.tree]
        for rule in self.phases.writes:
            trees = [part for tree in trees for part in _apply_to_statement(rule, tree, context)]
        return [each for tree in trees for each in block.refined(replace(step, tree=tree), context)]

    def _lowered(self, tree: exp.Expr, source: Bound, context: Context) -> exp.Expr:
        if has_icu_text(facts_in(tree)):
            tree = apply_rules(tree, ICU_RULES, context)
        rules = (*self.phases.queries, *self.phases.values, *self.phases.finishing)
        tree = apply_rules(tree, rules, context)
        assume_marker_is_free(source.tree, tree, context)
        return tree


def _apply_to_statement(rule: Rule, statement: exp.Expr, context: Context) -> list[exp.Expr]:
    result = rule.rewrite(statement, context) if type(statement) in rule.constructs else None
    if result is None:
        return [statement]
    if rule.why:
        context.fired(rule.name, rule.why, result)
    if isinstance(result, exp.Block):
        return [part.pop() for part in list(result.expressions)]
    return [result]
