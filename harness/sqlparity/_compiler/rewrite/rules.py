"""Named rewrites, what they may ask of the compiler, and the loop that applies them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NoReturn

from sqlglot import exp

from sqlparity._compiler.catalog import Catalog
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.places import location, refusal
from sqlparity._compiler.trees import put
from sqlparity._core.compiled import Assumption, FiredRule
from sqlparity._core.errors import Location, RefusalError
from sqlparity._syntax.queries.walks import all_nodes, bottom_up

# No rewrite may both multiply a tree by more than this, and add more than so many nodes.
_MOST_GROWTH = 20
_MOST_ADDED_NODES = 20_000


class GrowthError(RefusalError):
    """A rewrite has multiplied a tree too many times over."""


@dataclass
class Context:
    """The state of compiling one statement for one target. `location` is the statement's."""

    dialect: Dialect
    catalog: Catalog
    location: Location
    names: Names = field(default_factory=Names)
    assumptions: dict[str, Assumption] = field(default_factory=dict)
    rules: dict[str, FiredRule] = field(default_factory=dict)
    is_view: bool = False
    _aliases: dict[int, str] = field(default_factory=dict)

    @property
    def product(self) -> str:
        """The target's name in a sentence."""
        return self.dialect.product

    def fresh(self, stem: str) -> str:
        """Return a name for an alias, CTE or column that the statement does not use yet."""
        return self.names.fresh(stem)

    def alias_for(self, operand: exp.Expr) -> str:
        """Name what computes an operand once. Equal ones get one name, so keys stay equal."""
        if (key := hash(operand)) not in self._aliases:
            self._aliases[key] = self.fresh("once")
        return self._aliases[key]

    def limit_growth(self, node: exp.Expr, before: int, after: int) -> None:
        """Give up if copying has made far more nodes than there were."""
        if after > max(_MOST_GROWTH * before, before + _MOST_ADDED_NODES):
            raise GrowthError(
                f"{self.product} needs parts of this several times at each level of nesting, "
                f"which makes it over {_MOST_GROWTH} times as long; "
                "compute the inner parts in a WITH or a LATERAL join",
                self.locate(node),
            )

    def locate(self, node: exp.Expr) -> Location:
        """Return the node's place, or else the statement's."""
        return location(node) or self.location

    def refuse(self, node: exp.Expr, reason: str, instead: str) -> NoReturn:
        """Give up on this target; `instead` says how to rewrite the source."""
        error = refusal(node, reason, instead)
        error.location = error.location or self.location
        raise error

    def refuse_random(self, node: exp.Expr, does: str, stored: str) -> NoReturn:
        """Give up because of what the target `does` to a random value that is needed twice."""
        self.refuse(node, f"{self.product} {does}", f"store {stored} in a temporary table first")

    def assume(self, assumption: Assumption) -> None:
        """Record an assumption. Those of one name merge, and keep the first text and place."""
        known = self.assumptions.get(assumption.name, assumption)
        self.assumptions[assumption.name] = replace(
            known,
            columns=known.columns | assumption.columns,
            parameters=known.parameters | assumption.parameters,
            source_columns=known.source_columns | assumption.source_columns,
            source_parameters=known.source_parameters | assumption.source_parameters,
            broken_by_source=known.broken_by_source or assumption.broken_by_source,
            computed=known.computed or assumption.computed,
            remedy=known.remedy and assumption.remedy,
            source_error=_either(known.source_error, assumption.source_error),
        )

    def fired(self, name: str, why: str, node: exp.Expr) -> None:
        """Record that a rewrite changed something at `node`."""
        if name not in self.rules:
            self.rules[name] = FiredRule(name, why, self.locate(node))


def _either(known: str | None, new: str | None) -> str | None:
    return f"{known}|{new}" if known and new and new not in known else known or new


# A class of node, or the name of a function.
Construct = type[exp.Expr] | str
Rewrite = Callable[[Any, Context], exp.Expr | None]


@dataclass(frozen=True)
class Rule:
    """A rewrite of each node of the constructs `on`, innermost first, or of the root if none.

    `rewrite` returns None if it changed nothing, the node if it changed it in place, or else the
    node's replacement, which may contain the node. A rule with an empty `why` is not reported.
    The rules that lower values are tried in turn on each node instead: see `values/lowering.py`.

    `needs`, if given, only saves time: the rule is skipped for a tree with none of those functions
    or exact classes, so it must have nothing to do there. So does `needs_node`, for a tree in which
    no node passes that test.
    """

    name: str
    why: str
    on: tuple[Construct, ...]
    rewrite: Rewrite
    needs: tuple[Construct, ...] = ()
    needs_node: Callable[[exp.Expr], bool] | None = None

    @cached_property
    def constructs(self) -> frozenset[Construct]:
        """The constructs `on`, with all their subclasses."""
        found = list(self.on)
        for kind in found:
            found += [] if isinstance(kind, str) else kind.__subclasses__()
        return frozenset(found)


def rule(name: str, why: str, *on: Construct) -> Callable[[Rewrite], Rule]:
    """Make a `Rule` of the decorated function."""
    return lambda rewrite: Rule(name, why, on, rewrite)


def needing(*constructs: Construct) -> Callable[[Rule], Rule]:
    """Set the `needs` of the decorated rule."""
    return lambda base: replace(base, needs=constructs)


def needing_node(test: Callable[[exp.Expr], bool]) -> Callable[[Rule], Rule]:
    """Set the `needs_node` of the decorated rule."""
    return lambda base: replace(base, needs_node=test)


def amending(base: Rule) -> Callable[[Callable[[Any, exp.Expr], exp.Expr]], Rule]:
    """Make a rule like `base`, whose node and result then go through the decorated function."""

    def amend(finish: Callable[[Any, exp.Expr], exp.Expr]) -> Rule:
        def rewrite(node: exp.Expr, context: Context) -> exp.Expr | None:
            result = base.rewrite(node, context)
            return None if result is None else finish(node, result)

        return replace(base, rewrite=rewrite)

    return amend


def apply_rules(tree: exp.Expr, rules: Iterable[Rule], context: Context) -> exp.Expr:
    """Run each rule over the whole tree before the next one, and return the new root."""
    census: _Census | None = None
    for each in rules:
        matches, size = [tree], 0
        if each.on or each.needs or each.needs_node:
            census = census or _Census(tree)
            if not census.has_what_is_needed(each):
                continue
            matches = census.matches(each.constructs) if each.on else matches
            size = census.size
        for node in matches:
            parent, key, index = node.parent, node.arg_key, node.index
            result = each.rewrite(node, context)
            if result is not None:
                if node is tree:
                    tree = result
                    tree.parent = None
                elif result is not node and parent and key:
                    put(result, parent, key, index)
                if each.why:
                    context.fired(each.name, each.why, result)
                # Only nested matches multiply one another's copies.
                if len(matches) > 1:
                    context.limit_growth(result, size, len(all_nodes(result)))
            # A rule of the root may tidy the tree without reporting it, as `compute-once` does.
            if result is not None or not each.on:
                census = None
    return tree


class _Census:
    """What a tree holds. It is good until the tree changes."""

    def __init__(self, tree: exp.Expr) -> None:
        self._nodes = bottom_up(tree)
        self.size = len(self._nodes)
        self._places: dict[Construct, list[int]] = defaultdict(list)
        for place, node in enumerate(self._nodes):
            self._places[type(node)].append(place)
        for place in self._places.get(exp.Anonymous, ()):
            self._places[self._nodes[place].name].append(place)
        self._constructs = frozenset(self._places)

    def has_what_is_needed(self, by: Rule) -> bool:
        if by.needs and self._constructs.isdisjoint(by.needs):
            return False
        return by.needs_node is None or any(map(by.needs_node, self._nodes))

    def matches(self, wanted: frozenset[Construct]) -> list[exp.Expr]:
        if not (present := wanted & self._constructs):
            return []
        places = {place for construct in present for place in self._places[construct]}
        return [self._nodes[place] for place in sorted(places)]
