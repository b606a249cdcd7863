"""Values and conditions. They are one grammar: whoever reads the tree keeps the two apart.

A call stays an `exp.Anonymous`, whatever sqlglot would make of its name. Names, constants and calls
have their `line` and `col`.
"""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping
from enum import IntEnum, auto
from typing import ClassVar, TypeVar

from sqlglot import exp

from sqlparity._core.errors import NotModelledError
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import VERSIONS
from sqlparity._syntax.definitions import DefinitionParser
from sqlparity._syntax.statements import Expression
from sqlparity._syntax.tokens import Token, TokenKind, words

Node = exp.Expr
N = TypeVar("N", bound=Node)

AN_EXPRESSION = "an expression"
_MOST_PARENTHESES = 400
_NAMES = frozenset((TokenKind.WORD, TokenKind.QUOTED))
_TESTS = frozenset(("IS", "NOT", "IN", "LIKE", "BETWEEN"))
# In no dialect does one of these continue an operand, or give its first word another meaning.
_AFTER_AN_OPERAND = words(
    ", ) ; + - * / = <> < <= > >= AND AS BETWEEN ELSE END FROM IN IS OR ORDER THEN WHEN WHERE"
)


class Binding(IntEnum):
    """How tightly an operator holds its operands."""

    NONE = auto()
    OR = auto()
    AND = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    SUFFIX = auto()


class ExpressionParser(DefinitionParser):
    """Raises the vendor's error for a mistake, and `NotModelledError` for what it cannot read.

    `own_openings` matches the words, not reserved, that `own_operand` takes though they look like
    a column or its table.
    """

    reserved: ClassVar[frozenset[str]]
    own_openings: ClassVar[re.Pattern[str]] = re.compile("(?!)")
    distinct_words: ClassVar[tuple[str, ...]] = ("DISTINCT",)
    operators: ClassVar[Mapping[str, tuple[Binding, type[Node]]]] = {
        "OR": (Binding.OR, exp.Or),
        "AND": (Binding.AND, exp.And),
        "=": (Binding.COMPARISON, exp.EQ),
        "<>": (Binding.COMPARISON, exp.NEQ),
        "!=": (Binding.COMPARISON, exp.NEQ),
        "<": (Binding.COMPARISON, exp.LT),
        "<=": (Binding.COMPARISON, exp.LTE),
        ">": (Binding.COMPARISON, exp.GT),
        ">=": (Binding.COMPARISON, exp.GTE),
        "+": (Binding.SUM, exp.Add),
        "-": (Binding.SUM, exp.Sub),
        "*": (Binding.PRODUCT, exp.Mul),
        "/": (Binding.PRODUCT, exp.Div),
    }

    def __init__(self, source: SourceText, version: int | None = None) -> None:
        super().__init__(source)
        self.version = version or VERSIONS[self.target][0]
        depth = 0
        for token in self.tokens if source.text.count("(") > _MOST_PARENTHESES else ():
            depth += (token.text == "(") - (token.text == ")")
            if depth > _MOST_PARENTHESES:
                raise self.not_read("SQL nested this deeply", token)

    @abstractmethod
    def query(self, first: Node | None = None) -> Node:
        """Read a query, or the rest of one that starts with `first`."""

    @abstractmethod
    def own_operand(self) -> Node | None:
        """Read an operand of a form that only this dialect has, if one comes next."""

    @abstractmethod
    def nulls_first(self, *, descending: bool) -> bool:
        """Read what follows a sort key's direction, and return where NULL sorts."""

    @property
    def kind(self) -> TokenKind | None:
        """The kind of the next token, if there is one."""
        return self.tokens[self.position].kind if self.position < len(self.tokens) else None

    @property
    def at_name(self) -> bool:
        return self.kind in _NAMES and self._words[self.position] not in self.reserved

    @property
    def at_call(self) -> bool:
        """Whether the name that comes next is that of a function."""
        return self.peek(1) == "("

    @property
    def is_nested(self) -> bool:
        """Whether a parenthesis is open."""
        before = self._words[: self.position]
        return before.count("(") > before.count(")")

    def not_read(self, what: str, token: Token | None = None) -> NotModelledError:
        """Make the error for syntax that may well be valid."""
        return NotModelledError(what, self.source.locate((token or self.token).start))

    def placed(self, node: N, token: Token) -> N:
        meta = node.meta
        meta["line"], meta["col"] = self.source.line_and_column(token.start)
        return node

    def part(self, read: Callable[[], Node]) -> Expression:
        """Read sqlglot's nodes as a part of a statement."""
        start, node = self.position, read()
        return Expression(self.since(start), lambda: node)

    def value(self) -> Expression:
        return self.part(self.expression)

    def several(self, item: Callable[[], N]) -> list[N]:
        """As `separated`, in the list that sqlglot's nodes need."""
        return list(self.separated(item))

    def identifier(self, expected: str = "a name") -> exp.Identifier:
        if not self.at_name:
            raise self.unexpected(expected)
        token = self.advance()
        name = exp.Identifier(this=token.name, quoted=token.kind is TokenKind.QUOTED)
        return self.placed(name, token)

    def string(self) -> Node:
        """Read a string constant, with whichever of the prefixes N and Q the lexicon allows."""
        token = self.advance()
        prefix, _, rest = token.text.partition("'")
        text = rest[1:-2] if "Q" in prefix.upper() else rest[:-1].replace("''", "'")
        constant = exp.National(this=text) if "N" in prefix.upper() else exp.Literal.string(text)
        return self.placed(constant, token)

    def keyword(self) -> exp.Var:
        """Read a word that stands for itself, such as `DEFAULT`."""
        token = self.advance()
        return self.placed(exp.Var(this=token.name.upper()), token)

    def expression(self, floor: Binding = Binding.NONE, until: str | None = None) -> Node:
        """Read on while operators bind tighter than `floor`, and are not `until`."""
        left = self.plain_operand()
        if left is None:
            is_negated = floor < Binding.COMPARISON and self.take("NOT")
            left = exp.Not(this=self.expression(Binding.AND)) if is_negated else self.operand()
            if self.peek() == ".":
                raise self.not_read("a member of a value")
        while (word := self.peek()) != until:
            operator = self.operators.get(word)
            if operator and operator[0] > floor:
                self.position += 1
                left = operator[1](this=left, expression=self.right_operand(operator[0], until))
            elif word in _TESTS and floor < Binding.COMPARISON and (test := self._test(left)):
                left = test
            else:
                break
        return left

    def scalar(self) -> Node:
        """Read an expression up to any comparison."""
        return self.expression(Binding.COMPARISON)

    def right_operand(self, binding: Binding, until: str | None) -> Node:
        if binding is Binding.COMPARISON and self.at("ANY (", "SOME (", "ALL ("):
            quantifier = exp.All if self.advance().word == "ALL" else exp.Any
            return quantifier(this=self.quantified())
        return self.expression(binding, until)

    def quantified(self) -> Node:
        """Read what `ANY` or `ALL` ranges over."""
        return self.enclosed(self.query)

    def _test(self, subject: Node) -> Node | None:
        test: Node
        if self.take("IS"):
            negated = self.take("NOT")
            test = self.what_is(subject)
            return exp.Not(this=test) if negated else test
        written = self.take("IN", "LIKE", "BETWEEN", "NOT IN", "NOT LIKE", "NOT BETWEEN")
        if not written:
            return None
        if written.endswith("LIKE"):
            test = exp.Like(this=subject, expression=self.scalar(), negate=written != "LIKE")
            return exp.Escape(this=test, expression=self.scalar()) if self.take("ESCAPE") else test
        if written.endswith("IN"):
            test = self.membership(subject)
        else:
            low = self.scalar()
            self.expect("AND")
            test = exp.Between(this=subject, low=low, high=self.scalar())
        return exp.Not(this=test) if written.startswith("NOT") else test

    def what_is(self, subject: Node) -> Node:
        """Read what follows `IS` or `IS NOT`."""
        self.expect("NULL")
        return exp.Is(this=subject, expression=exp.Null())

    def membership(self, subject: Node) -> Node:
        """Read what follows `IN`."""
        inside = self.parenthesised()
        if isinstance(inside, exp.Subquery):
            return exp.In(this=subject, query=inside)
        return exp.In(this=subject, expressions=inside.expressions or [inside.this])

    def plain_operand(self) -> Node | None:
        """Read a column or a constant that what follows shows to be no more than that.

        Most operands are such, and `operand` would first try every rarer form of the dialect.
        """
        ahead = self._words[self.position : self.position + 5]
        length = 3 if ahead[1:2] == ["."] else 1
        if len(ahead) <= length or ahead[length] not in _AFTER_AN_OPERAND:
            return None
        if ahead[length : length + 2] == ["*", "*"]:
            return None
        word, token = ahead[0], self.tokens[self.position]
        if self.at_name:
            return None if self.own_openings.fullmatch(word) else self.column_reference()
        if length > 1:
            return None
        if token.kind is TokenKind.NUMBER and word.replace(".", "").isdecimal():
            return self._number()
        return self.string() if token.kind is TokenKind.STRING else None

    def _number(self) -> Node:
        token = self.advance()
        return self.placed(exp.Literal(this=token.text, is_string=False), token)

    def operand(self) -> Node:
        if own := self.own_operand():
            return own
        if self.at_name:
            return self.call() if self.at_call else self.column_reference()
        if self.kind is TokenKind.NUMBER:
            return self._number()
        if self.kind is TokenKind.STRING:
            return self.string()
        if self.peek() == "(":
            return self.parenthesised()
        match self.take("-", "+", "NULL", "EXISTS"):
            case "-":
                return exp.Neg(this=self.operand())
            case "+":
                return self.operand()
            case "NULL":
                return exp.Null()
            case "EXISTS":
                return exp.Exists(this=self.enclosed(self.query))
        raise self.unexpected(AN_EXPRESSION)

    def parenthesised(self) -> Node:
        """Read a subquery, a list, or one expression."""
        self.expect("(")
        inside: Node
        if self.peek() in ("SELECT", "WITH"):
            inside = exp.Subquery(this=self.query())
        elif len(items := self.several(self.expression)) > 1:
            inside = exp.Tuple(expressions=items)
        elif isinstance(items[0], exp.Subquery):
            inside = exp.Subquery(this=self.query(items[0]))
        else:
            inside = exp.Paren(this=items[0])
        self.expect(")")
        return inside

    def star(self) -> exp.Star:
        return self.placed(exp.Star(), self.advance())

    def column_reference(self) -> Node:
        parts: list[Node] = [self.identifier()]
        while self.peek() == "." and isinstance(parts[-1], exp.Identifier):
            self.position += 1
            if self.at_call or self.peek() == "." or len(parts) == 4:
                raise self.not_read("a function or a column of another schema or database")
            parts.append(self.star() if self.peek() == "*" else self.member())
        names = ("this", "table", "db", "catalog")
        return exp.Column(**dict(zip(names, reversed(parts), strict=False)))

    def member(self) -> Node:
        """Read the name after a dot."""
        return self.identifier()

    def case(self) -> exp.Case:
        self.expect("CASE")
        subject = None if self.at("WHEN") else self.expression()
        branches: list[exp.If] = []
        while not branches or self.at("WHEN"):
            self.expect("WHEN")
            test = self.expression()
            self.expect("THEN")
            branches.append(exp.If(this=test, true=self.expression()))
        default = self.expression() if self.take("ELSE") else None
        self.expect("END")
        return exp.Case(this=subject, ifs=branches, default=default)

    def call(self) -> Node:
        """Read a call with its `WITHIN GROUP` and `OVER`."""
        call = self.function()
        if self.take("WITHIN GROUP"):
            call = exp.WithinGroup(this=call, expression=self.enclosed(self.order_by))
        return self.window(call) if self.take_over() else call

    def take_over(self) -> bool:
        return bool(self.take("OVER"))

    def function(self) -> Node:
        """Read a function's name and arguments."""
        token = self.token
        name = self.identifier() if token.kind is TokenKind.QUOTED else self.advance().text
        arguments = self.enclosed(lambda: self.arguments(token.word))
        return self.placed(exp.Anonymous(this=name, expressions=arguments), token)

    def arguments(self, function: str) -> list[Node]:
        if self.peek() in (")", "*"):
            return [self.star()] if self.peek() == "*" else []
        if self.take(*self.distinct_words):
            return [exp.Distinct(expressions=self.several(self.expression))]
        return self.several(self.expression)

    def order_by(self) -> exp.Order:
        self.expect("ORDER BY")
        return exp.Order(expressions=self.several(self.sort_key))

    def sort_key(self) -> exp.Ordered:
        key, descending = self.expression(), self.take("ASC", "DESC") == "DESC"
        nulls_first = self.nulls_first(descending=descending)
        return exp.Ordered(this=key, desc=descending, nulls_first=nulls_first)

    def window(self, call: Node) -> exp.Window:
        """Read what follows `OVER`."""
        return self.enclosed(lambda: self.window_parts(call))

    def window_parts(self, call: Node | None) -> exp.Window:
        partition = self.several(self.expression) if self.take("PARTITION BY") else []
        order = self.order_by() if self.at("ORDER BY") else None
        frame = self._frame(unit) if (unit := self.take("ROWS", "RANGE")) else None
        return exp.Window(this=call, partition_by=partition, order=order, spec=frame)

    def _frame(self, unit: str) -> exp.WindowSpec:
        frame = exp.WindowSpec(kind=unit)
        for edge in ("start", "end") if self.take("BETWEEN") else ("start",):
            if edge == "end":
                self.expect("AND")
            frame.set(edge, self.take("CURRENT ROW", "UNBOUNDED") or self.scalar())
            if frame.args[edge] != "CURRENT ROW":
                frame.set(f"{edge}_side", self.expect("PRECEDING", "FOLLOWING"))
        return frame


def is_star(node: exp.Expr) -> bool:
    """sqlglot would say so of a subquery too."""
    return isinstance(node.this if isinstance(node, exp.Column) else node, exp.Star)
