"""Oracle's names, constants, operators and irregular calls, and its errors for bad syntax."""

import re
from typing import ClassVar, cast

from sqlglot import exp

from sqlparity._core.errors import NotModelledError, SqlParityError
from sqlparity._core.targets import Target
from sqlparity._syntax.oracle.errors import SYNTAX_MESSAGES, vendor_error
from sqlparity._syntax.oracle.words import (
    KEYWORD_VALUES,
    NEWER,
    NEWER_PHRASES,
    RESERVED,
    UNREAD_PHRASES,
    is_rare_function,
)
from sqlparity._syntax.queries.expressions import AN_EXPRESSION, Binding, Node
from sqlparity._syntax.queries.selects import A_TABLE
from sqlparity._syntax.queries.statements import StatementParser
from sqlparity._syntax.tokens import Token, TokenKind, latest, words

A_COLUMN = "a column"
_MISSING = {
    AN_EXPRESSION: 936,
    A_TABLE: 903,
    A_COLUMN: 1747,
    "a name": 904,
    "NULL": 908,
    "SELECT": 928,
}
TIME_FIELDS = ("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND")
_NEVER_AFTER_A_KEYWORD = words(", ) . = FROM AS WHERE")
_PHRASE_OPENINGS = frozenset(phrase.split()[0] for phrase in (*UNREAD_PHRASES, *NEWER_PHRASES))
_DRAWS = ("NEXTVAL", "CURRVAL")
_MEMBERS = {".": words("ROWID"), "%": words("FOUND NOTFOUND ISOPEN ROWCOUNT")}
_UNREAD_VALUES = words("CONNECT_BY_ISCYCLE DBTIMEZONE ORA_ROWSCN SESSIONTIMEZONE")
_OWN_OPENINGS = KEYWORD_VALUES | _UNREAD_VALUES | words("CASE CONNECT_BY_ROOT FALSE PRIOR TRUE")


class Expressions(StatementParser):
    """A value such as `SYSDATE` is an `exp.Var`, and `1.5f` is an `exp.Introducer`.

    `t.ROWID`, `s.NEXTVAL` and `c%FOUND` are each an `exp.Dot` that ends in an `exp.Var`.
    A type is an `exp.DataType` whose `kind` is its tokens, in upper case with a space between.
    """

    target = Target.ORACLE
    reserved = RESERVED
    own_openings = re.compile(f"{'|'.join(_OWN_OPENINGS)}|(DBMS|UTL)_.*")
    distinct_words = ("DISTINCT", "UNIQUE")
    # sqlrf/About-SQL-Operators.html: concatenation ranks with addition.
    operators: ClassVar = {
        **StatementParser.operators,
        "^=": (Binding.COMPARISON, exp.NEQ),
        "||": (Binding.SUM, exp.DPipe),
    }

    @property
    def in_block(self) -> bool:
        """Whether the text is PL/SQL."""
        return self._words[0] in ("BEGIN", "DECLARE")

    def mistake(self, number: int, detail: str = "", token: Token | None = None) -> SqlParityError:
        """Make the error for what is certainly wrong."""
        message = SYNTAX_MESSAGES[number] + (f": {detail}" if detail else "")
        return vendor_error(number, message, self.source.locate((token or self.token).start))

    def error(self, number: int, detail: str = "", token: Token | None = None) -> SqlParityError:
        """Make the error for a mistake, unless the statement has syntax that may explain it."""
        return self._unread_syntax() or self.mistake(number, detail, token)

    def _unread_syntax(self) -> NotModelledError | None:
        phrases = UNREAD_PHRASES + NEWER_PHRASES * (self.version >= NEWER)
        for index, word in enumerate(self._words):
            if word not in _PHRASE_OPENINGS and not is_rare_function(word):
                continue
            ahead = " ".join(self._words[index : index + 3]) + " "
            is_alias = self._words[index - 1] == "AS"
            for phrase in phrases:
                if ahead.startswith(f"{phrase} ") and (" " in phrase or not is_alias):
                    return self.not_read(phrase, self.tokens[index])
            if ahead.startswith(f"{word} ( ") and is_rare_function(word):
                return self.not_read(f"the function {word}", self.tokens[index])
        return None

    def unexpected(self, expected: str = "") -> SqlParityError:
        """Oracle names a mistake after what it expected, so the number depends on the clause."""
        detail = "at the end" if self.done else f"at {self.token.text}"
        if expected in _MISSING:
            return self.error(_MISSING[expected], detail)
        if self.at("NOT NULL", "ILIKE", "SIMILAR TO"):
            return self.error(920, detail)
        if latest(("SELECT", "FROM"), self._words[: self.position]) == "SELECT":
            return self.error(923, detail + ", which is reserved" * (self.peek() in RESERVED))
        return self.error(907 if self.is_nested else 933, detail)

    def at_keyword(self, word: str) -> bool:
        """Tell whether a word that is not reserved comes next, and is not used as a name."""
        is_last = self.position + 1 == len(self.tokens)
        return self.peek() == word and not is_last and self.peek(1) not in _NEVER_AFTER_A_KEYWORD

    def nulls_first(self, *, descending: bool) -> bool:
        written = self.take("NULLS FIRST", "NULLS LAST")
        return written == "NULLS FIRST" if written else descending

    def quantified(self) -> Node:
        inside = self.parenthesised()
        if isinstance(inside, exp.Subquery):
            return cast(Node, inside.this)
        return exp.Tuple(expressions=inside.expressions or [inside.this])

    def what_is(self, subject: Node) -> Node:
        truth = self._truth()
        return exp.Is(this=subject, expression=truth) if truth else super().what_is(subject)

    def _truth(self) -> exp.Boolean | None:
        word = self.version >= NEWER and self.take("TRUE", "FALSE")
        return exp.Boolean(this=word == "TRUE") if word else None

    def membership(self, subject: Node) -> Node:
        if self.at("("):
            return super().membership(subject)
        return exp.In(this=subject, field=self.scalar())

    def own_operand(self) -> Node | None:
        word, token, kind = self.peek(), self.token, self.kind
        found: Node | None
        if kind is TokenKind.BIND or word == ":":
            found = self._bind()
        elif kind is TokenKind.NUMBER and word[-1] in "DF":
            digits = exp.Literal(this=self.advance().word[:-1], is_string=False)
            found = exp.Introducer(this=word[-1], expression=digits)
        elif kind is not TokenKind.WORD:
            return None
        elif word == "CASE" and self.at_keyword(word):
            return self.case()
        else:
            found = self._keyword_value(word)
        return found and self.placed(found, token)

    def _bind(self) -> exp.Placeholder:
        name = self.advance().text[1:]
        if not name and (self.at_name or self.peek().isdecimal()):
            name = self.advance().name
        if not name or name.upper() in RESERVED:
            raise self.mistake(1745, name, self.tokens[self.position - 1])
        return exp.Placeholder(this=name)

    def _keyword_value(self, word: str) -> Node | None:
        if word in KEYWORD_VALUES:
            return self._rounded_clock(word) if self.peek(1) == "(" else self.keyword()
        if truth := self._truth():
            return truth
        if word in _UNREAD_VALUES or self.at("SET ("):
            raise self.not_read(word)
        if word in ("PRIOR", "CONNECT_BY_ROOT"):
            self.advance()
            return (exp.Prior if word == "PRIOR" else exp.ConnectByRoot)(this=self.operand())
        if word in ("DATE", "TIMESTAMP", "INTERVAL"):
            return self._datetime(word)
        return None

    def _rounded_clock(self, word: str) -> Node:
        if not word.endswith("TIMESTAMP"):
            raise self.not_read(f"{word} with a precision")
        clock, zone = self.keyword(), "" if word == "LOCALTIMESTAMP" else " WITH TIME ZONE"
        spelling = f"TIMESTAMP ( {self.enclosed(self.advance).text} ){zone}"
        return exp.Cast(this=clock, to=_type(spelling))

    def _datetime(self, word: str) -> Node | None:
        following = self.tokens[self.position + 1 : self.position + 2]
        if not following or following[0].kind is not TokenKind.STRING:
            return None
        token, text = self.advance(), self.string()
        if word != "INTERVAL":
            return (exp.DateStrToDate if word == "DATE" else exp.TimeStrToTime)(this=text)
        fields = self._interval_field(token)
        if self.take("TO"):
            fields += f" TO {self._interval_field(token)}"
        return exp.Interval(this=text, unit=exp.Var(this=fields))

    def _interval_field(self, interval: Token) -> str:
        if not (field := self.take(*TIME_FIELDS)):
            raise self.error(30089, token=interval)
        if not self.at("("):
            return field
        return f"{field}({','.join(size.text for size in self.listed(self.advance))})"

    def data_type(self, *stops: str) -> exp.DataType:
        start, token = self.position, self.token
        self.skip(stops)
        return self.type_from(start, token)

    def type_from(self, start: int, token: Token) -> exp.DataType:
        """Make a type of the words that have been stepped over since `token`, at `start`."""
        spelling = " ".join(self._words[start : self.position])
        if self.version >= NEWER and token.word in ("JSON", "VECTOR"):
            raise self.not_read(f"the type {token.word}", token)
        is_boolean = self.version >= NEWER and spelling in ("BOOLEAN", "BOOL")
        dtype = exp.DType.BOOLEAN if is_boolean else exp.DType.USERDEFINED
        return self.placed(exp.DataType(this=dtype, kind=spelling), token)

    def operand(self) -> Node:
        operand = super().operand()
        if self.take("AT LOCAL", "AT TIME ZONE SESSIONTIMEZONE", "AT TIME ZONE DBTIMEZONE"):
            return exp.AtTimeZone(this=operand, zone=exp.Literal.string("UTC"))
        if isinstance(operand, exp.Paren) and self.at("DAY TO SECOND", "DAY ("):
            return self._as_days(operand.this)
        if self.take("AT TIME ZONE"):
            return exp.AtTimeZone(this=operand, zone=super().operand())
        if self.peek() == "(" and self.take("( + )"):
            if self.peek(-4) == "ROWID":
                raise self.not_read("(+) after ROWID")
            if not isinstance(operand, exp.Column):
                raise self.error(936, "(+) must follow a column", self.tokens[self.position - 3])
            operand.set("join_mark", True)
        return operand

    def _as_days(self, difference: Node) -> Node:
        """sqlrf/Interval-Expressions.html"""
        if not isinstance(difference, exp.Sub):
            raise self.not_read("DAY TO SECOND after what is no difference")
        spelling = f"INTERVAL DAY{self._precision('DAY')} TO SECOND{self._precision('TO SECOND')}"
        between = exp.DateDiff(this=difference.this, expression=difference.expression)
        return exp.Cast(this=between, to=_type(spelling))

    def _precision(self, after: str) -> str:
        self.expect(after)
        return f" ( {self.enclosed(self.advance).text} )" if self.at("(") else ""

    @property
    def at_call(self) -> bool:
        return super().at_call and (self.peek(2), self.peek(3)) != ("+", ")")

    def _sequence_number(self) -> Node | None:
        """Exports write `"HR"."S"."NEXTVAL"`. A sequence with an owner is an `exp.Dot` itself."""
        for parts in (1, 2):
            last = self.position + 2 * parts
            if self.peek(2 * parts - 1) != "." or last >= len(self.tokens):
                break
            if (name := self._words[last] or self.tokens[last].name) in _DRAWS:
                sequence: Node = self.identifier()
                if parts == 2:
                    self.advance()
                    sequence = exp.Dot(this=sequence, expression=self.identifier())
                self.advance()
                return exp.Dot(
                    this=sequence, expression=self.placed(exp.Var(this=name), self.advance())
                )
        return None

    def column_reference(self) -> Node:
        if number := self._sequence_number():
            return number
        if self.peek(2) in _MEMBERS.get(self.peek(1), ()):
            owner = self.identifier()
            self.advance()
            return exp.Dot(this=owner, expression=self.keyword())
        return super().column_reference()

    def member(self) -> Node:
        if self.at("NEXTVAL", "CURRVAL"):
            raise self.not_read("a sequence of another schema")
        if self.in_block and self.at("EXISTS", "PRIOR"):
            raise self.not_read(f"the method {self.peek()}")
        return self.identifier(A_COLUMN)

    def take_over(self) -> bool:
        if self.at_keyword("OVER") and self.peek(1) != "(":
            raise self.error(906, "19c has no named windows")
        return self.at_keyword("OVER") and super().take_over()


def _type(spelling: str) -> exp.DataType:
    return exp.DataType(this=exp.DType.USERDEFINED, kind=spelling)
