"""Tests for NULL around text functions on Oracle.

Oracle's `||` skips a NULL, and its empty string is one. A tree of strict text functions is NULL
exactly when one of its leaves is. So we test the leaves, once for the whole tree; inside the test,
a NULL can only be an empty string.
"""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._compiler.analysis.constructs import construct_of
from sqlparity._compiler.analysis.keys import GROUP_KEY
from sqlparity._compiler.facts import (
    facts,
    has_facts,
    is_nullable,
    type_of,
    update_facts,
    with_facts_of,
)
from sqlparity._compiler.rewrite.sharing import share
from sqlparity._compiler.rewrite.templates import render
from sqlparity._compiler.rewrite.values.booleans import as_value
from sqlparity._compiler.rewrite.values.lowering import Guards
from sqlparity._compiler.targets.oracle.large_objects.conversions import AS_LONG, AS_SHORT
from sqlparity._compiler.trees import chain
from sqlparity._core.types import Kind
from sqlparity._syntax.queries.walks import all_nodes

# These give NULL for a NULL in any place, and an empty string for an empty first argument.
_PASSING = frozenset(
    {"substr", "left", "right", "upper", "lower", "reverse", "repeat", "btrim", "ltrim", "rtrim"}
    | {"translate", "initcap", "regexp_replace", exp.Cast, exp.Collate, AS_LONG, AS_SHORT}
)
_SKIPPING_NULL = frozenset({exp.DPipe, "lpad", "rpad", "overlay", "starts_with", "md5"})
_SKIPPING_LATER_NULLS = frozenset({"replace", "split_part"})
# Of a NULL these make an empty text, which as a CLOB is not NULL.
_EMPTY_FOR_NULL = ("repeat", "split_part")
STRICT = _PASSING | _SKIPPING_NULL | _SKIPPING_LATER_NULLS
_SEARCHING = frozenset({"regexp_like", "regexp_count", "regexp_instr"})
READING = STRICT | _SEARCHING | {"length", "octet_length", "strpos", "ascii"}
# Or else each CASE that is nested in another's condition would double the text.
_LARGEST_COPIED = 200


def _is_strict_text(node: exp.Expr) -> bool:
    """Tell whether a node is text that is NULL just when one of its operands is."""
    return construct_of(node) in STRICT and type_of(node).is_text and not GROUP_KEY.is_on(node)


class NullGuards(Guards):
    """The tests for NULL that a tree needs."""

    def __init__(self, tree: exp.Expr) -> None:
        self._tested: dict[int, list[exp.Expr]] = {}
        self._guarding: dict[int, list[exp.Expr]] = {}
        for node in all_nodes(tree):
            if has_facts(node) and is_nullable(node) and _needs_guard(node):
                self._plan(node)

    def _plan(self, node: exp.Expr) -> None:
        tested = self._guarding[id(node)] = []
        for leaf in _nullable_leaves(node):
            self._tested[id(leaf)] = tested

    def around(self, source: exp.Expr, lowered: exp.Expr) -> exp.Expr:
        tested = self._guarding.get(id(source))
        if not tested:
            return lowered
        tests = [render(":x IS NOT NULL", x=leaf) for leaf in dict.fromkeys(tested)]
        test = chain(exp.And, tests)
        guarded = render("CASE WHEN :test THEN :x END", test=test, x=as_value(lowered, False))
        return with_facts_of(guarded, lowered)

    def as_leaf(self, source: exp.Expr, value: exp.Expr) -> exp.Expr:
        if id(source) not in self._tested:
            return value
        if witness := _null_just_with(source, value):
            self._tested[id(source)].append(witness)
            return update_facts(value, nullable=False)
        shared = with_facts_of(share(value), value, nullable=False, may_be_empty=False)
        self._tested[id(source)].append(shared.copy())
        return shared


def _null_just_with(source: exp.Expr, value: exp.Expr) -> exp.Expr | None:
    """A CASE that may be empty, but has no branch that is NULL, is NULL only if it takes none."""
    known = facts(source)
    if value is not source or not isinstance(value, exp.Case) or value.args.get("default"):
        return None
    if not known.may_be_empty or known.volatile or GROUP_KEY.is_on(value) or value.find(exp.Select):
        return None
    is_large = sum(1 for _ in value.walk()) > _LARGEST_COPIED
    if is_large or any(is_nullable(each.args["true"]) for each in value.args["ifs"]):
        return None
    ifs = [exp.If(this=e.this.copy(), true=exp.Literal.number(1)) for e in value.args["ifs"]]
    return exp.Case(this=value.this and value.this.copy(), ifs=ifs)


def _needs_guard(node: exp.Expr) -> bool:
    construct = construct_of(node)
    if construct not in READING or type_of(node).kind is Kind.BYTEA:
        return False
    first, *others = _operands(node)
    if construct in _SKIPPING_NULL or (construct in _EMPTY_FOR_NULL and facts(node).is_long):
        return True
    if construct in _SKIPPING_LATER_NULLS:
        return any(map(is_nullable, others))
    read = others if construct in _PASSING else [first, *others]
    return any(facts(each).may_be_empty for each in read)


def _nullable_leaves(root: exp.Expr) -> Iterator[exp.Expr]:
    """Yield what makes `root` NULL, and note that the functions in between then are not."""
    pending = _operands(root)[::-1]
    while pending:
        node = pending.pop()
        if not is_nullable(node):
            continue
        if _is_strict_text(node):
            update_facts(node, nullable=False)
            pending += _operands(node)[::-1]
        else:
            yield node


def _operands(node: exp.Expr) -> list[exp.Expr]:
    return [each for each in node.iter_expressions() if has_facts(each)]
