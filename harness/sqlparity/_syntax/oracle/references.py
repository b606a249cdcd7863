"""Names with what may follow them, such as `a.b(1).c%FOUND`, and what else PL/SQL adds to SQL."""

from collections.abc import Callable, Mapping
from functools import cached_property

from sqlglot import exp

from sqlparity._core.errors import NotModelledError
from sqlparity._syntax.oracle.definitions import Definitions
from sqlparity._syntax.queries.expressions import Binding, Node
from sqlparity._syntax.tokens import TokenKind, words

CURRENT_OF = "CURRENT OF"
_ATTRIBUTES = words("BULK_EXCEPTIONS BULK_ROWCOUNT FOUND ISOPEN NOTFOUND ROWCOUNT")
_MULTISET_OPERATORS = ("MULTISET UNION", "MULTISET INTERSECT", "MULTISET EXCEPT")
_MOST_DOTS_IN_A_COLUMN = 2
_IN_BLOCKS: Mapping[str, tuple[Binding, type[Node]]] = {
    **Definitions.operators,
    "~=": (Binding.COMPARISON, exp.NEQ),
    "MOD": (Binding.PRODUCT, exp.Mod),
    "MEMBER": (Binding.COMPARISON, exp.ArrayContains),
    "SUBMULTISET": (Binding.COMPARISON, exp.ArrayContainsAll),
}


class References(Definitions):
    """`x.y` and `x.f(1)` are an `exp.Dot`, unless the first is all of a column. `x(1)(2)` ends in
    an `exp.Bracket`, and `n => 1` is an `exp.Kwarg`. What nested tables alone have is an
    `exp.Operator`, but for MEMBER and SUBMULTISET.

    A record that stands for a row is an `exp.Tuple` of an `exp.Struct`, and `SET ROW` sets a star.
    """

    is_procedural = False

    @property
    def in_block(self) -> bool:
        return self.is_procedural or self._words[0] in ("BEGIN", "DECLARE", "<<")

    @property
    def operators(self) -> Mapping[str, tuple[Binding, type[Node]]]:  # type: ignore[override]
        return _IN_BLOCKS if self.in_block else Definitions.operators

    def chain(self) -> Node:
        """Read a name or a bind, and all that follows it."""
        if self.kind is TokenKind.BIND or self.at(":"):
            return self._selected(self._bind())
        return self._selected(self._applied(self.identifier()))

    def operand(self) -> Node:
        operand = self._with_selectors()
        while self.in_block and self.take("* *"):
            operand = exp.Anonymous(this="POWER", expressions=[operand, self._with_selectors()])
        while self.in_block and (taken := self.take(*_MULTISET_OPERATORS)):
            name = f"{taken.split()[1]} {self.take('ALL', 'DISTINCT') or 'ALL'}"
            operand = exp.Operator(this=operand, operator=name, expression=self._with_selectors())
        return operand

    def right_operand(self, binding: Binding, until: str | None) -> Node:
        if self.peek(-1) in ("MEMBER", "SUBMULTISET"):
            self.take("OF")
        return super().right_operand(binding, until)

    def what_is(self, subject: Node) -> Node:
        if self.in_block and (name := self.take("EMPTY", "A SET")):
            return exp.Operator(this=subject, operator=name)
        return super().what_is(subject)

    def _test(self, subject: Node) -> Node | None:
        if not self.in_block or not self.take("NOT MEMBER", "NOT SUBMULTISET"):
            return super()._test(subject)
        binding, kind = self.operators[self.peek(-1)]
        return exp.Not(this=kind(this=subject, expression=self.right_operand(binding, None)))

    def own_operand(self) -> Node | None:
        start = self.position
        if self.in_block and self.at("CARDINALITY (", "SET ("):
            return exp.Operator(operator=self.advance().word, this=self.enclosed(self.expression))
        if self.in_block and self.take("$ $"):
            token = self.advance()
            return self.placed(exp.Identifier(this=f"$${token.word}", quoted=True), token)
        try:
            return super().own_operand()
        except NotModelledError:
            self.position = start
            if self.peek(1) != ".":
                raise
            # It is in a package of Oracle's, of which SQL's grammar knows only some functions.
            return self.chain()

    def column_reference(self) -> Node:
        ahead = 1
        while self.peek(ahead) == ".":
            ahead += 2
        is_call = ahead > 1 and self.peek(ahead) == "(" and self.peek(ahead + 1) != "+"
        is_long = ahead // 2 > _MOST_DOTS_IN_A_COLUMN
        if is_call or (self.in_block and (is_long or self.peek(ahead) == "%")):
            return self.chain()
        return super().column_reference()

    def arguments(self, function: str) -> list[Node]:
        start = self.position
        if self._may_name_arguments:
            self.skip(("=>",))
        has_names, self.position = self.at("=>"), start
        return self.several(self._argument) if has_names else super().arguments(function)

    @cached_property
    def _may_name_arguments(self) -> bool:
        return "=>" in self._words

    def row(self) -> exp.Tuple:
        if self.in_block and not self.at("("):
            return exp.Tuple(expressions=[exp.Struct(expressions=[self.chain()])])
        return super().row()

    def assignments(self, target: Callable[[], Node]) -> list[Node]:
        if self.in_block and self.take("SET ROW ="):
            return [exp.EQ(this=exp.Star(), expression=self.chain())]
        return super().assignments(target)

    def where(self) -> exp.Where | None:
        if self.in_block and self.take(f"WHERE {CURRENT_OF}"):
            return exp.Where(this=exp.Anonymous(this=CURRENT_OF, expressions=[self.chain()]))
        return super().where()

    def _with_selectors(self) -> Node:
        operand = super().operand()
        is_bind = isinstance(operand, exp.Placeholder) and self.in_block
        return self._selected(operand) if is_bind or isinstance(operand, exp.Anonymous) else operand

    def _selected(self, subject: Node) -> Node:
        while True:
            if self.take("."):
                subject = exp.Dot(this=subject, expression=self._applied(self._component()))
            elif self.in_block and self.at("%") and self.peek(1) in _ATTRIBUTES:
                self.advance()
                subject = exp.Dot(this=subject, expression=self.keyword())
            elif self.in_block and self.at("(") and self.peek(1) not in ("+", "SELECT"):
                subject = exp.Bracket(this=subject, expressions=self._argument_list())
            else:
                return subject

    def _component(self) -> exp.Identifier:
        if not self.in_block or self.kind is not TokenKind.WORD:
            return self.identifier()
        token = self.advance()
        return self.placed(exp.Identifier(this=token.name, quoted=False), token)

    def _applied(self, name: exp.Identifier) -> Node:
        if not self.at("("):
            return name
        call = exp.Anonymous(this=name if name.quoted else name.name)
        call.set("expressions", self._argument_list())
        call.meta.update(name.meta)
        return call

    def _argument_list(self) -> list[Node]:
        return [] if self.take("( )") else list(self.listed(self._argument))

    def _argument(self) -> Node:
        first = self.expression()
        if not self.take("=>"):
            return first
        is_name = isinstance(first, exp.Column) and not first.table
        return exp.Kwarg(this=first.this if is_name else first, expression=self.expression())
