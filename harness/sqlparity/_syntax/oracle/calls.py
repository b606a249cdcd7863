"""The calls that have more than a list of arguments, each as its page in sqlrf shows it."""

import re

from sqlglot import exp

from sqlparity._syntax.oracle.expressions import TIME_FIELDS
from sqlparity._syntax.oracle.json_calls import JsonCalls
from sqlparity._syntax.queries.expressions import Node
from sqlparity._syntax.tokens import Token, TokenKind

# Marks the first argument of a LISTAGG that cuts what is too long.
TRUNCATES = "truncates"
# Marks an NTH_VALUE that counts backwards.
FROM_LAST = "from_last"
# The aggregates that stand for XMLAGG where only the text of its elements is wanted.
JOINED_CLOB, JOINED_TEXT = "CLOB OF XMLAGG", "TEXT OF XMLAGG"
_ENDINGS = {". GETCLOBVAL ( )": JOINED_CLOB, ". GETSTRINGVAL ( )": JOINED_TEXT}
_PACKAGED = (
    "DBMS_LOB.COMPARE",
    "DBMS_LOB.GETLENGTH",
    "DBMS_LOB.INSTR",
    "DBMS_LOB.SUBSTR",
    "UTL_ENCODE.BASE64_DECODE",
    "UTL_ENCODE.BASE64_ENCODE",
    "UTL_MATCH.EDIT_DISTANCE",
    "UTL_RAW.CAST_TO_RAW",
    "UTL_RAW.CAST_TO_VARCHAR2",
    "UTL_RAW.CONCAT",
    "UTL_RAW.LENGTH",
    "UTL_I18N.STRING_TO_RAW",
)
# The function that reads text as each type.
_READERS = {
    "TO_NUMBER": r"(NUMBER|NUMERIC|DEC|DECIMAL|INT|INTEGER|SMALLINT)\b.*",
    "TO_BINARY_DOUBLE": "BINARY_DOUBLE",
    "TO_BINARY_FLOAT": "BINARY_FLOAT",
    "TO_DATE": "DATE",
    "TO_TIMESTAMP_TZ": "TIMESTAMP.* WITH TIME ZONE",
    "TO_TIMESTAMP": "TIMESTAMP.*",
    "TO_DSINTERVAL": "INTERVAL DAY.*",
    "TO_YMINTERVAL": "INTERVAL YEAR.*",
}


class Calls(JsonCalls):
    """A value with `DEFAULT ... ON CONVERSION ERROR` is an `exp.Coalesce`.

    `VALIDATE_CONVERSION`, and a `CAST` with a default or a format, hold a call of a `TO_` function.
    """

    def own_operand(self) -> Node | None:
        token = self.token
        found = self._special_call(self.peek()) if self.kind is TokenKind.WORD else None
        return self.placed(found, token) if found else super().own_operand()

    def _special_call(self, name: str) -> Node | None:
        if name.startswith(("DBMS_", "UTL_")) and self.peek(1) == ".":
            if f"{name}.{self.peek(2)}" in _PACKAGED and self.peek(3) == "(":
                return self._dotted_call()
            if not self.take("DBMS_RANDOM . VALUE"):
                raise self.not_read(f"{name}.{self.peek(2)}")
            bounds = self.enclosed(lambda: self.arguments(name)) if self.at("(") else []
            if len(bounds) not in (0, 2):
                raise self.not_read("DBMS_RANDOM.VALUE with other than two bounds")
            return exp.Rand(expressions=bounds)
        if name == "SYS" and self.peek(1) == "." and self.peek(3) == "(":
            return self._constructor()
        if self.peek(1) != "(":
            return None
        if self.at("XMLAGG ( XMLELEMENT ("):
            return self._text_of_elements()
        readers = {"EXTRACT": self._extract, "TRIM": self._trim}
        readers |= dict.fromkeys(("CAST", "VALIDATE_CONVERSION"), self._conversion)
        if name not in readers:
            return None
        token, inside = self.advance(), readers[name]
        return self.enclosed(lambda: inside(token))

    def _constructor(self) -> Node | None:
        """Read the like of `SYS.ODCINUMBERLIST(1, 2)`, as a call with a dot in its name."""
        if not self.peek(2).startswith("ODCI"):
            return None
        return self._dotted_call()

    def _dotted_call(self) -> Node:
        name = "".join(self.advance().word for _ in range(3))
        return exp.Anonymous(this=name, expressions=self.enclosed(lambda: self.arguments(name)))

    def _extract(self, token: Token) -> Node:
        if self.peek(1) != "FROM" or self.peek().startswith("TIMEZONE_"):
            raise self.not_read("EXTRACT of XML or of a time zone")
        if not self.at(*TIME_FIELDS):
            raise self.error(907, f"EXTRACT has no field {self.peek()}", token)
        field = self.keyword()
        self.expect("FROM")
        return exp.Extract(this=field, expression=self.expression())

    def _trim(self, _: Token) -> Node:
        side = self.take("LEADING", "TRAILING", "BOTH") or "BOTH"
        first = None if self.at("FROM") else self.expression()
        character, text = (first, self.expression()) if self.take("FROM") else (None, first)
        if self.at(","):
            raise self.error(907, "TRIM takes no list of arguments")
        return exp.Trim(this=text, expression=character or exp.Literal.string(" "), position=side)

    def _text_of_elements(self) -> Node:
        """Read the idiom that joins text past the limit of `LISTAGG`."""
        token, is_trimmed = self.token, self.peek(-2) in ("RTRIM", "LTRIM", "SUBSTR")
        unread = self.not_read("the function XMLAGG", token)
        self.expect("XMLAGG ( XMLELEMENT (")
        if not self.at_name or self.peek(1) != "," or self.peek(2) == "XMLATTRIBUTES":
            raise unread
        self.identifier()
        self.expect(",")
        contents = self.several(self.expression)
        self.expect(")")
        is_text = self._takes_text()
        order = self.order_by() if self.at("ORDER BY") else None
        self.expect(")")
        is_text, ending = self._takes_text() or is_text, self.take(*_ENDINGS)
        if not is_text or not (ending or is_trimmed):
            raise unread
        call = exp.Anonymous(this=_ENDINGS.get(ending, JOINED_TEXT), expressions=contents)
        return exp.WithinGroup(this=self.placed(call, token), expression=order)

    def _takes_text(self) -> bool:
        if not self.take(". EXTRACT ("):
            return False
        if self.advance().text != "'//text()'" or not self.take(")"):
            raise self.not_read("EXTRACT of XML")
        return True

    def function(self) -> Node:
        """`KEEP` is `WITHIN GROUP` with `exp.First` or `exp.Last` around its order."""
        call = super().function()
        # The words may stand on either side of the closing parenthesis.
        is_inside = (self.peek(-3), self.peek(-2)) == ("IGNORE", "NULLS")
        if self.peek(2) in ("OVER", "IGNORE", "RESPECT") and call.name.upper() == "NTH_VALUE":
            call.set(FROM_LAST, self.take("FROM FIRST", "FROM LAST") == "FROM LAST")
        if self.take("IGNORE NULLS", "RESPECT NULLS") == "IGNORE NULLS" or is_inside:
            return exp.IgnoreNulls(this=call)
        if not self.take("KEEP ( DENSE_RANK"):
            return call
        end = exp.First if self.expect("FIRST", "LAST") == "FIRST" else exp.Last
        order = self.order_by()
        self.expect(")")
        return exp.WithinGroup(this=call, expression=end(this=order))

    def arguments(self, function: str) -> list[Node]:
        self.take("ALL")
        arguments = super().arguments(function)
        self.take("IGNORE NULLS", "RESPECT NULLS", "ON OVERFLOW ERROR")
        if function == "LISTAGG" and arguments and self.take("ON OVERFLOW TRUNCATE"):
            if self.kind is TokenKind.STRING:
                self.advance()
            self.take("WITH COUNT", "WITHOUT COUNT")
            arguments[0].meta[TRUNCATES] = True
        if function in _READERS and len(arguments) == 1:
            return self._with_formats(self._guarded(arguments[0]))
        return arguments

    def _conversion(self, token: Token) -> Node:
        value = self.expression()
        if not self.take("AS"):
            raise self.error(905, f"{token.word} needs AS", token)
        target = self.data_type(",", "DEFAULT")
        if token.word != "CAST":
            reading = self._reading(self._with_formats(value), target, token)
            return exp.Anonymous(this=token.word, expressions=[reading])
        if self.at(",", "DEFAULT"):
            value = self._reading(self._with_formats(self._guarded(value)), target, token)
        return exp.Cast(this=value, to=target)

    def _reading(self, arguments: list[Node], target: Node, token: Token) -> Node:
        for name, spelling in _READERS.items():
            if re.fullmatch(spelling, target.text("kind")):
                return self.placed(exp.Anonymous(this=name, expressions=arguments), token)
        raise self.not_read(f"this form of {token.word} to {target.text('kind')}", token)

    def _guarded(self, value: Node) -> Node:
        if not self.take("DEFAULT"):
            return value
        default = self.expression()
        self.expect("ON CONVERSION ERROR")
        return exp.Coalesce(this=value, expressions=[default])

    def _with_formats(self, value: Node) -> list[Node]:
        return [value, *self.several(self.expression)] if self.take(",") else [value]
