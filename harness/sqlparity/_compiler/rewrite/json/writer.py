"""Writes the template for one operation on JSON, out of the few things that a target spells.

Every `str` here that is not called text, a key or a type is a template (`rewrite/templates.py`).
A condition is true just when it holds, and may otherwise be false or unknown.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple, NoReturn

from sqlglot import exp

from sqlparity._compiler.annotations import Annotation
from sqlparity._compiler.facts import is_nullable
from sqlparity._compiler.frontend.types.constants import text_of
from sqlparity._compiler.rewrite.rules import Context
from sqlparity._compiler.rewrite.sharing import share
from sqlparity._compiler.rewrite.templates import render
from sqlparity._compiler.trees import copy_tree

SCALARS = ("string", "number", "boolean", "null")
MOST_DIGITS = 38
# Constant text, or a lowered value.
Key = str | exp.Expr
# Keys that lead to a member, and its new value: a lowered one, or Python's JSON.
Setting = tuple[Sequence[str], Any]
# The manuals do not say how a path escapes any other character.
_FITS_A_PATH = re.compile(r'[^"\\\x00-\x1f]+')


@dataclass(frozen=True)
class Step:
    """A key that leads into an object, an index that leads into an array, or both.

    To `->` of `jsonb`, a scalar is an array of one element: that step `takes_scalar`.
    """

    key: Key | None = None
    index: int | exp.Expr | None = None
    takes_scalar: bool = False

    @property
    def forks(self) -> bool:
        """Whether it goes one of two ways, which doubles the SQL of the steps after it."""
        return self.takes_scalar or (self.key is not None and self.index is not None)

    def in_path(self) -> str:
        """Spell the step as both vendors' paths do; nothing if they cannot."""
        if self.index is None and isinstance(self.key, str) and _FITS_A_PATH.fullmatch(self.key):
            is_bare = self.key.isascii() and self.key.isalnum() and self.key[0].isalpha()
            return f".{self.key}" if is_bare else f'."{self.key}"'
        is_plain = self.key is None and isinstance(self.index, int) and self.index >= 0
        return f"[{self.index}]" if is_plain and not self.takes_scalar else ""


class Value(NamedTuple):
    """A JSON value: what is at a `path` in JSON text, or in the `row` of a function over JSON.

    One that `stays_text` is never read as a scalar, so no target needs a row for it.
    """

    document: str = ""
    path: str = "$"
    row: str = ""
    stays_text: bool = False


class Place(NamedTuple):
    """Where some steps lead from a value. There may be nothing."""

    start: Value
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Found:
    """A value where some conditions hold, for each row of a `source` if there is one.

    A member has a `key`, and an element an `index` from 0.
    """

    value: Value
    conditions: Sequence[str] = ()
    source: str = ""
    key: str = ""
    index: str = ""

    def where(self, *conditions: str) -> "Found":
        return replace(self, conditions=[*self.conditions, *conditions])

    def select(self, result: str) -> str:
        """Give a value where the conditions hold, and else NULL."""
        test = all_of(*self.conditions)
        if self.source:
            where = f" WHERE {test}" if test else ""
            return f"(SELECT {result} FROM {self.source} {self.value.row}{where})"
        return f"CASE WHEN {test} THEN {result} END" if test else result

    def exists(self, condition: str = "") -> str:
        """Test whether the conditions hold, and one more."""
        if self.source:
            return f"EXISTS {self.where(condition).select('1')}"
        return all_of(*self.conditions, condition)


Use = Callable[[Value], str]
# On a lowered value that is a part of a document: that document, and the steps to the part.
PART_OF = Annotation[tuple[exp.Expr, tuple[Step, ...]]]("part_of")

# Likewise on the text of such a part.
TEXT_OF = Annotation[tuple[exp.Expr, tuple[Step, ...]]]("text_of")


def all_of(*conditions: str) -> str:
    return " AND ".join(f"({each})" for each in conditions if each)


def any_of(*conditions: str) -> str:
    return " OR ".join(f"({each})" for each in conditions) or "1 = 0"


def fails(condition: str) -> str:
    """Test that a condition is false or unknown."""
    return f"CASE WHEN {condition} THEN 1 ELSE 0 END = 0"


class JsonWriter(ABC):
    """Holds the operands of the template for one lowered node."""

    # The operator that joins text.
    joint: str

    def __init__(self, node: exp.Expr, context: Context) -> None:
        self.node, self.context = node, context
        self._operands: dict[str, exp.Expr] = {}
        self._texts: dict[str, str] = {}
        # Not `fresh`: a key of GROUP BY must be lowered as the output that it equals.
        self._aliases = (name for n in count(1) if (name := f"j{n}") not in context.names)

    def operand(self, value: Key | int) -> str:
        """Give a lowered value or a constant a hole."""
        if isinstance(value, int):
            return str(value)
        name = f"v{len(self._operands)}"
        if (text := value if isinstance(value, str) else text_of(value)) is not None:
            self._texts[f":{name}"] = text
        self._operands[name] = self.literal(value) if isinstance(value, str) else share(value)
        return f":{name}"

    def computed(self, template: str) -> exp.Expr:
        """Fill a template."""
        used = set(re.findall(r":(v\d+)", template))
        return render(template, **{name: copy_tree(self._operands[name]) for name in used})

    def once(self, template: str) -> str:
        """Give a hole to a value that is needed several times."""
        return self.operand(self.computed(template))

    def alias(self) -> str:
        return next(self._aliases)

    def refuse(self, cannot: str, instead: str) -> NoReturn:
        self.context.refuse(self.node, f"{self.context.product} cannot {cannot}", instead)

    def join(self, *parts: str) -> str:
        """Join texts that are not NULL. Constants that meet become one."""
        merged: list[str] = []
        for part in parts:
            if merged and {merged[-1], part} <= self._texts.keys():
                merged[-1] = self.operand(self._texts[merged[-1]] + self._texts[part])
            else:
                merged.append(part)
        return self.joint.join(f"({each})" for each in merged) if merged[1:] else merged[0]

    def given(self, *operands: exp.Expr) -> str:
        """Test that none of some operands is NULL."""
        return all_of(*(f"{self.operand(it)} IS NOT NULL" for it in operands if is_nullable(it)))

    def raising(self, condition: str, message: str, result: str) -> str:
        """Raise where a condition holds, in the manner of `errors.py`."""
        error = f"CAST(CASE WHEN {condition} THEN '{message}' ELSE '0' END AS INT)"
        return f"CASE {error} WHEN 0 THEN {result} END"

    def place(self, operand: exp.Expr, *, as_text: bool = False) -> Place:
        """Return where a lowered JSON value is: in its own text, or in that which it is part of.

        `as_text` promises that only its parts, JSON text, `kind` or brackets are looked at.
        """
        document, steps = PART_OF.get(operand) or (operand, ())
        stays_text = as_text and not steps and isinstance(document, exp.Column | exp.Placeholder)
        return Place(Value(self.operand(document), stays_text=stays_text), steps)

    def read(self, place: Place, result: Use) -> str:
        """Compute something of the value at a place. It must be NULL of a value that is missing."""
        return self._visit(place, result, Found.select)

    def test(self, place: Place, condition: Use) -> str:
        """Test the value at a place. The condition must not hold of a value that is missing."""
        return self._visit(place, condition, Found.exists)

    def _visit(self, place: Place, use: Use, finish: Callable[[Found, str], str]) -> str:
        if found := self.reach(place):
            return finish(found, use(found.value))

        def take(parent: Value, step: Step) -> str:
            if not step.forks:
                found = self.reach(Place(parent, (step,))) or self._child(parent, step)
                return finish(found, use(found.value))
            if step.takes_scalar:
                is_given = isinstance(step.index, exp.Expr)
                is_end = f"{self.operand(step.index or 0)} IN (0, -1)" if is_given else ""
                is_other, other = all_of(self.is_a(parent, *SCALARS), is_end), use(parent)
            else:
                is_other, other = self.is_a(parent, "object"), take(parent, Step(step.key))
            by_index = take(parent, Step(index=step.index))
            if finish is Found.exists:
                return any_of(all_of(is_other, other), by_index)
            return f"CASE WHEN {is_other} THEN {other} ELSE {by_index} END"

        before = Place(place.start, place.steps[:-1])
        return self._visit(before, lambda parent: take(parent, place.steps[-1]), finish)

    def _child(self, parent: Value, step: Step) -> Found:
        if step.index is not None:
            elements = self.children(parent, "array")
            return elements.where(f"{elements.index} = {self.index(parent, step.index)}")
        members = self.children(parent, "object")
        return members.where(self.same_text(members.key, self.operand(step.key or "")))

    def index(self, array: Value, index: int | exp.Expr) -> str:
        """Make an index count from the start of an array."""
        given = self.operand(index)
        if isinstance(index, int):
            return given if index >= 0 else f"{self.size(array)} - {-index}"
        return f"{given} + CASE WHEN {given} < 0 THEN {self.size(array)} ELSE 0 END"

    def has_key(self, value: Value, key: Key) -> str:
        """Test that a value is an object with a key."""
        return self.test(Place(value, (Step(key),)), self.is_present)

    def is_string(self, value: Value, text: Key) -> str:
        """Test that a value is a certain string."""
        is_same = self.same_text(self.scalar(value), self.operand(text))
        return all_of(self.is_a(value, "string"), is_same)

    def has(self, value: Value, key: Key) -> str:
        """Give `?`, which also finds a string in an array, and a string that stands alone."""
        elements = self.children(value, "array")
        is_listed = elements.exists(self.is_string(elements.value, key))
        return any_of(self.has_key(value, key), is_listed, self.is_string(value, key))

    def appended(self, array: Value, container: str) -> str:
        """Add an object or an array to the end of an array."""
        return self.enclosed("[]", self.contents(array), container)

    def roomy(self, text: str) -> str:
        """Make an operand `wide`, if it could be cut short when a few characters are added."""
        return text

    def object_of(self, members: Sequence[tuple[str, exp.Expr]]) -> str | None:
        """Make an object with constant keys by the target's own function, if that serves."""
        return None

    def array_of(self, elements: Sequence[exp.Expr]) -> str | None:
        """Make an array likewise."""
        return None

    def equal(self, first: exp.Expr, second: exp.Expr) -> str | None:
        """Test likewise that two values, which are not NULL, are equal."""
        return None

    @abstractmethod
    def literal(self, text: str) -> exp.Expr:
        """Make a constant."""

    @abstractmethod
    def object_without_nulls(self, members: Sequence[tuple[str, exp.Expr]]) -> str:
        """Make an object of those members that are not NULL."""

    @abstractmethod
    def quoted(self, text: str) -> str:
        """Make a JSON string of text, and NULL of NULL."""

    @abstractmethod
    def printed(self, scalar: exp.Expr) -> str:
        """Give the digits of an integer, or of bytes in lower case."""

    @abstractmethod
    def is_valid(self, text: str) -> str:
        """Test that text is a JSON object or array."""

    @abstractmethod
    def wide(self, text: str) -> str:
        """Make text such that what it is joined to is not cut short."""

    @abstractmethod
    def bracketed(self, brackets: str, items: str) -> str:
        """Put a list of members or elements in brackets, and give NULL for NULL."""

    @abstractmethod
    def inside(self, text: str) -> str:
        """Take the brackets off JSON that has no space around it."""

    @abstractmethod
    def enclosed(self, brackets: str, *lists: str) -> str:
        """Put one or more lists of members or elements in brackets. An empty list is NULL."""

    @abstractmethod
    def reach(self, place: Place) -> Found | None:
        """Find the value at a place in one go, if the target can. It can if there is no step."""

    @abstractmethod
    def rows(self, document: Value, kind: str) -> Found:
        """Find the members or elements of JSON text that is known to be an `object` or `array`."""

    @abstractmethod
    def children(self, value: Value, kind: str) -> Found:
        """Find the members of an `object`, or the elements of an `array`; none of another type."""

    @abstractmethod
    def listed(self, elements: Found) -> str:
        """List elements in their order, with commas."""

    @abstractmethod
    def contents(self, value: Value) -> str:
        """List all that is in an object or an array, with commas."""

    @abstractmethod
    def without(self, value: Value, keys: Sequence[Key]) -> str:
        """Give an object less some members."""

    @abstractmethod
    def members(self, value: Value, without: Sequence[Key]) -> str:
        """List the members of an object with commas, but for some."""

    @abstractmethod
    def can_set(self, setting: Setting) -> bool:
        """Tell whether the target's own function sets a member as PostgreSQL does."""

    @abstractmethod
    def with_members(self, value: Value, settings: Sequence[Setting]) -> str:
        """Set some members of an object, or one deeper if its parent is an object."""

    @abstractmethod
    def merged(self, first: Value, second: Value) -> str:
        """Give `||` of two objects whose keys are not known."""

    @abstractmethod
    def is_present(self, value: Value) -> str:
        """Test that a value is not missing."""

    @abstractmethod
    def is_a(self, value: Value, *kinds: str) -> str:
        """Test that `jsonb_typeof` gives one of some types."""

    @abstractmethod
    def kind(self, value: Value) -> str:
        """Give `jsonb_typeof`."""

    @abstractmethod
    def size(self, value: Value) -> str:
        """Count the elements of an array, or else members if `equal` is None."""

    @abstractmethod
    def json(self, value: Value) -> str:
        """Give a value as JSON text."""

    @abstractmethod
    def container(self, value: Value) -> str:
        """Give an object or an array as JSON text."""

    @abstractmethod
    def text(self, value: Value) -> str:
        """Give a value as `->>` does."""

    @abstractmethod
    def scalar(self, value: Value) -> str:
        """Give a string, number or boolean as text that can be compared."""

    @abstractmethod
    def number(self, value: Value) -> str:
        """Give a number as one, and anything else as NULL."""

    @abstractmethod
    def same_text(self, first: str, second: str) -> str:
        """Test that two texts are the same, to the last space."""

    @abstractmethod
    def same(self, first: Value, second: Value, *, is_scalar: bool) -> str:
        """Test that two values are equal, of which the second may be known to be a scalar."""

    @abstractmethod
    def contains(self, value: Value, pattern: Value) -> str:
        """Test that a value contains one of its own type, of which nothing is known."""
