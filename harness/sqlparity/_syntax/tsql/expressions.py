"""T-SQL's names, constants, operators and irregular calls, and its errors for bad syntax."""

import re
from typing import ClassVar

from sqlglot import exp

from sqlparity._core.errors import SqlParityError
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._syntax.queries.expressions import Binding, Node
from sqlparity._syntax.queries.statements import StatementParser
from sqlparity._syntax.tokens import Token, TokenKind, words
from sqlparity._syntax.tsql.boundaries import opens_routine
from sqlparity._syntax.tsql.errors import vendor_error
from sqlparity._syntax.tsql.lexicon import is_quoted_string, with_quoted_strings
from sqlparity._syntax.tsql.words import RESERVED, UNREAD, UNREAD_PHRASES, UNREAD_SYMBOLS

_LONGEST_NAME = 128
_RESERVED_FUNCTIONS = words("LEFT RIGHT COALESCE NULLIF")
_TYPES_WITH_METHODS = words("HIERARCHYID GEOGRAPHY GEOMETRY")
_TAKE_ALL = words("COUNT COUNT_BIG CHECKSUM_AGG SUM AVG MIN MAX STDEV STDEVP VAR VARP")
_ODBC_MOMENTS = {
    "D": re.compile(r"N?'\d{4}-\d\d-\d\d'"),
    "TS": re.compile(r"N?'\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?'"),
}
_TAKE_A_DATE_PART = words("DATEADD DATEDIFF DATEDIFF_BIG DATENAME DATEPART")


def cast_to(value: Node, kind: str, style: int | None = None) -> Node:
    """Make the conversion that some other syntax stands for."""
    target = exp.DataType(this=exp.DType.USERDEFINED, kind=kind)
    number = exp.Literal.number(style) if style else None
    return exp.Convert(this=target, expression=value, style=number, safe=False)


class Expressions(StatementParser):
    """A type is an `exp.DataType` whose `kind` is its name in lower case."""

    target = Target.TSQL
    reserved = RESERVED
    # From "Operator precedence": the bitwise operators are level with addition.
    operators: ClassVar = {
        **StatementParser.operators,
        "!<": (Binding.COMPARISON, exp.GTE),
        "!>": (Binding.COMPARISON, exp.LTE),
        "&": (Binding.SUM, exp.BitwiseAnd),
        "|": (Binding.SUM, exp.BitwiseOr),
        "^": (Binding.SUM, exp.BitwiseXor),
        "%": (Binding.PRODUCT, exp.Mod),
        "COLLATE": (Binding.SUFFIX, exp.Collate),
    }

    def __init__(
        self, source: SourceText, version: int | None = None, *, quotes_strings: bool = False
    ) -> None:
        super().__init__(source, version)
        self.may_quote_strings = quotes_strings or "QUOTED_IDENTIFIER" in self._words
        if self.may_quote_strings and '"' in source.text:
            is_routine = opens_routine(self._words[:4])
            read = with_quoted_strings(self.tokens, is_off=quotes_strings, is_routine=is_routine)
            self.tokens = tuple(read)
        unclosed = TokenKind.UNCLOSED
        for token in (t for t in self.tokens if t.kind is unclosed or len(t.text) > _LONGEST_NAME):
            if token.kind is unclosed and token.text != "/*":
                raise self.error(105, "a quotation is not closed", token)
            is_name = token.kind in (TokenKind.WORD, TokenKind.QUOTED, TokenKind.BIND)
            if is_name and len(token.name) > _LONGEST_NAME:
                raise self.error(103, f"a name is longer than {_LONGEST_NAME} characters", token)

    def error(self, number: int, message: str, token: Token | None = None) -> SqlParityError:
        """Make the error for a mistake, unless the batch has syntax that may explain it."""
        closes_nothing = self.peek() == ")" and not self.is_nested
        for index, word in enumerate(self._words):
            is_ahead = index >= self.position and word in UNREAD and not closes_nothing
            if word == "FOR" and self._words[index + 2 : index + 3] == ["IN"]:
                continue  # It is that of a pivot.
            if word in UNREAD_SYMBOLS or is_ahead:
                return self.not_read(f"this use of {word}", self.tokens[index])
        return vendor_error(number, message, self.source.locate((token or self.token).start))

    def unexpected(self, expected: str = "") -> SqlParityError:
        if phrase := self.at(*UNREAD_PHRASES):
            return self.not_read(f"this use of {phrase}")
        if self.at("::") and self.peek(1).startswith("FN_"):
            return self.not_read("a function of the system after ::")
        if self.at("::") and self.peek(-1) in _TYPES_WITH_METHODS:
            return self.not_read(f"a method of {self.peek(-1).lower()}")
        if self.peek(-1) + self.peek() in ("<=", ">=", "<>") and self.peek(-1) in ("<", ">"):
            return self.not_read("a space inside an operator")
        if self.peek() == "FETCH":
            return self.error(153, "FETCH needs ORDER BY and OFFSET before it")
        near, hint = self.token.name.strip("'"), expected and f"; expected {expected}"
        if self.token.word in RESERVED:
            return self.error(156, f"incorrect syntax near the keyword '{near}'{hint}")
        return self.error(102, f"incorrect syntax near '{near}'{hint}")

    def nulls_first(self, *, descending: bool) -> bool:
        return not descending

    def string(self) -> Node:
        if self.token.text[0] == "n":
            raise self.unexpected()
        if is_quoted_string(token := self.token):
            text = self.advance().text[1:-1].replace('""', '"')
            return self.placed(exp.Literal.string(text), token)
        return super().string()

    def variable(self) -> exp.Parameter:
        token = self.advance()
        return self.placed(exp.Parameter(this=exp.Var(this=token.text[1:])), token)

    def right_operand(self, binding: Binding, until: str | None) -> Node:
        if binding is Binding.SUFFIX:
            if self.kind is not TokenKind.WORD or not self.at_name:
                raise self.unexpected()
            return exp.Var(this=self.advance().text)
        if binding is Binding.PRODUCT and self.take("-", "+ -"):
            # A minus sign binds as loosely as subtraction, so `a / -b * c` is `a / -(b * c)`.
            product = self.expression(Binding.SUM, until)
            is_bare = not isinstance(product, exp.Binary)
            return exp.Neg(this=product if is_bare else exp.Paren(this=product))
        return super().right_operand(binding, until)

    def operand(self) -> Node:
        operand = super().operand()
        while self.take("AT TIME ZONE"):
            operand = exp.AtTimeZone(this=operand, zone=super().operand())
        return operand

    def own_operand(self) -> Node | None:
        word, token = self.peek(), self.token
        if self.kind is TokenKind.BIND:
            return self.variable()
        if word.startswith("0X"):
            return self.placed(exp.HexString(this=self.advance().text[2:]), token)
        if self.peek(1) == "(" and (special := self._special_call(word)):
            return self.placed(special, token)
        match word:
            case "CASE":
                return self.case()
            case "~":
                self.advance()
                return exp.BitwiseNot(this=self.operand())
            case "CURRENT_TIMESTAMP":
                return self.placed(exp.CurrentTimestamp(), self.advance())
            case "NEXT" if self.take("NEXT VALUE FOR"):
                sequence = self.table_name()
                if self.at("OVER"):
                    raise self.not_read("NEXT VALUE FOR with OVER")
                return exp.NextValueFor(this=sequence)
            case "$" if self.take("$ ACTION"):
                return self.placed(exp.Placeholder(), token)
            case "$" | "£" | "€" | "¥":
                return self.placed(self._money(), token)
            case "{" if self.peek(1) in _ODBC_MOMENTS and self.peek(3) == "}":
                return self.placed(self._odbc_moment(), token)
        return None

    def _odbc_moment(self) -> Node:
        self.advance()
        if not _ODBC_MOMENTS[self.advance().word].fullmatch(self.token.text):
            raise self.not_read("this form of an ODBC constant")
        moment = cast_to(self.string(), "datetime", 121)
        self.expect("}")
        return moment

    def _money(self) -> Node:
        self.advance()
        sign = self.take("-", "+")
        if self.kind is not TokenKind.NUMBER or any(map(str.isalpha, self.token.text)):
            raise self.not_read("this use of a currency sign")
        return cast_to(exp.Literal.string(sign + self.advance().text), "money")

    def _special_call(self, name: str) -> Node | None:
        if name in _RESERVED_FUNCTIONS:
            return self.call()
        if name in ("PARSE", "TRY_PARSE"):
            self.advance()
            return exp.Anonymous(this=name, expressions=self.enclosed(self._parse))
        if name not in ("CAST", "TRY_CAST", "CONVERT", "TRY_CONVERT", "TRIM"):
            return None
        self.advance()
        if name == "TRIM":
            return self.enclosed(self._trim)
        inside = self._cast if name.endswith("CAST") else self._convert
        return self.enclosed(lambda: inside(safe=name.startswith("TRY")))

    def _cast(self, *, safe: bool) -> Node:
        value = self.expression()
        self.expect("AS")
        return exp.Cast(this=value, to=self.data_type(), safe=safe)

    def _parse(self) -> list[Node]:
        text = self.expression()
        self.expect("AS")
        return [text, self.data_type(), *([self.expression()] if self.take("USING") else [])]

    def _convert(self, *, safe: bool) -> Node:
        target = self.data_type()
        self.expect(",")
        value, style = self.expression(), self.expression() if self.take(",") else None
        return exp.Convert(this=target, expression=value, style=style, safe=safe)

    def _trim(self) -> Node:
        first = self.expression()
        if self.at(","):
            raise self.error(174, "TRIM takes 1 argument")
        if self.take("FROM"):
            return exp.Trim(this=self.expression(), expression=first)
        return exp.Trim(this=first)

    def arguments(self, function: str) -> list[Node]:
        if function in _TAKE_A_DATE_PART and self.peek(1) == ",":
            if not self.at_name:
                raise self.error(1023, "a date part is a bare word")
            part = self.keyword()
            self.expect(",")
            return [part, *self.several(self.expression)]
        if function in _TAKE_ALL and self.take("ALL"):
            return self.several(self.expression)
        return super().arguments(function)

    def data_type(self) -> exp.DataType:
        if not self.at_name and not self.at("DOUBLE", "NATIONAL", "CURSOR", "TABLE"):
            raise self.unexpected()
        token = self.advance()
        if self.at("."):
            raise self.not_read("a type with its schema")
        name = token.name
        if name.lower() == "xml" and self.at("("):
            raise self.not_read("xml with a schema collection")
        while word := self.take("PRECISION", "VARYING", "CHAR", "CHARACTER") or (
            name.upper() == "NATIONAL" and self.take("TEXT")
        ):
            name += f" {word}"
        sizes = list(self.listed(self._size)) if self.at("(") else []
        written = exp.DataType(this=exp.DType.USERDEFINED, kind=name.lower(), expressions=sizes)
        return self.placed(written, token)

    def _size(self) -> Node:
        if not self.peek().isdecimal() and not self.at("MAX"):
            raise self.unexpected()
        return self.keyword() if self.at("MAX") else self.operand()
