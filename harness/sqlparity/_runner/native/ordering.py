"""Whether a set of rows of a native query was asked for in an order.

No engine says which statement a set came from, so this goes by the text.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlparity._core.shapes import Ordering
from sqlparity._engines.native import phrase, string_content
from sqlparity._runner.native.reach import Code, Reach
from sqlparity._syntax.clients.steps import Call
from sqlparity._syntax.tokens import Token, words

# For keys that are not in the rows, so that no two rows can be seen to tie.
BY_HIDDEN_KEYS = Ordering(keyed_sql="")

_JOINING = words("UNION ALL EXCEPT INTERSECT MINUS")
_BRANCHING = words("IF CATCH EXCEPTION GOTO WHILE LOOP PACKAGE")
_RUNNING = words("EXEC EXECUTE OUTPUT CURSOR BEGIN CALL")
_ENDS_A_LIST = words(
    "; OFFSET FETCH FOR OPTION END ELSE SELECT INSERT UPDATE DELETE MERGE IF SET PRINT DECLARE EXEC"
    " EXECUTE RETURN COMMIT ROLLBACK DROP CREATE BEGIN WHILE OPEN CLOSE FROM WHERE ORDER UNION"
    " EXCEPT INTERSECT MINUS RAISERROR THROW"
)
_ASSIGNS = re.compile(r"(?:TOP (?:\( )?\S+ (?:\) )?)?@\S+ \S?= ")
DIRECTION = re.compile(r"(?: ASC| DESC)?(?: NULLS \w+)?$")
_ORDER_BY = re.compile(r"\bORDER\s+BY\b", re.IGNORECASE)
_DOTTED = re.compile(r"(?:\S+ \. )*\S+")


@dataclass(frozen=True)
class Order:
    """One that `is_doubtful` may be that of another statement than the one which ran.

    It has its `select` if that is sure, and stands in the call's own text.
    """

    ordering: Ordering | None = None
    is_doubtful: bool = False
    select: "Select | None" = field(default=None, compare=False)


@dataclass
class Select:
    """A query at the top level. One that `is_silent` fills a table, a cursor or variables.

    The `rest` is all the code after its first word.
    """

    is_silent: bool
    items: list[list[Token]] = field(default_factory=list)
    rest: Code = ()
    keys: list[list[Token]] = field(default_factory=list)
    is_compound: bool = False

    def may_give(self, width: int) -> bool:
        has_star = any(phrase(item[-1:]) == "*" for item in self.items)
        return has_star or len(self.items) in (0, width)

    def ordering(self, columns: Sequence[str], width: int) -> Ordering | None:
        if not self.keys:
            return None
        found = (self.column_of(key, columns, width) for key in self.keys)
        indexes = tuple(index for index in found if index is not None)
        return Ordering(indexes) if len(indexes) == len(self.keys) else BY_HIDDEN_KEYS

    def column_of(self, key: Code, columns: Sequence[str], width: int) -> int | None:
        sorted_by = DIRECTION.sub("", phrase(key), count=1)
        if not _DOTTED.fullmatch(sorted_by):
            return None
        if sorted_by.isdecimal():
            return int(sorted_by) - 1 if 0 < int(sorted_by) <= width == len(columns) else None
        name = key[sorted_by.count(" ")].name.casefold()
        if "." in sorted_by and self._is_alias(name):
            return None
        matching = [index for index, column in enumerate(columns) if column.casefold() == name]
        return matching[0] if len(matching) == 1 else None

    def _is_alias(self, name: str) -> bool:
        """`ORDER BY t.a` is not by `b AS a`."""
        endings = ([token.name.casefold() for token in item[-3:]] for item in self.items)
        return any(each[1:] == ["as", name] and each[0] != name for each in endings)


def order_of(
    call: Call | None, reach: Reach, columns: Sequence[str], width: int, later: int = 0
) -> Order:
    """Find the order of a call's set of rows, of whose `width` only `columns` are compared.

    The call gives so many `later` sets of that width.
    """
    own = reach.code_of(call.text) if call else []
    code = list(_with_procedures(own, reach, set()))
    giving = [each for each in selects_in(code) if not each.is_silent]
    selects = [each for each in giving if each.may_give(width)]
    if len(giving) == 1 and not selects and _RUNNING.isdisjoint(token.word for token in code):
        # A column that is named like a keyword has cut its list short.
        return Order(giving[0].ordering(columns, width))
    if _BRANCHING.isdisjoint(token.word for token in code):
        selects = selects[::-1][later:][:1]
    select = selects[0] if len(selects) == 1 and len(code) == len(own) else None
    found = [each.ordering(columns, width) for each in selects]
    if not any(found):
        is_built = any(_ORDER_BY.search(string_content(token)) for token in code)
        return Order(BY_HIDDEN_KEYS, is_doubtful=True) if is_built else Order(select=select)
    return Order(found[0] if len(set(found)) == 1 else BY_HIDDEN_KEYS, not all(found), select)


def _with_procedures(code: Code, reach: Reach, seen: set[str]) -> Iterator[Token]:
    for token in code:
        yield token
        if token.name.upper() not in seen and (bodies := reach.procedure(token)):
            seen.add(token.name.upper())
            yield from _with_procedures(bodies[-1], reach, seen)


def selects_in(code: Code) -> list[Select]:
    selects: list[Select] = []
    depth, is_wanted, current = 0, False, None
    for index, token in enumerate(code):
        word, before = token.word, phrase(code[index - 1 : index])
        depth += (word == "(") - (word == ")")
        if depth:
            continue
        if word in ("INSERT", "CURSOR", "VALUES", "EXEC", "EXECUTE", ";"):
            is_wanted, current = word in ("INSERT", "CURSOR") and before != "REF", None
        elif word == "SELECT" and before not in _JOINING:
            assigns = _ASSIGNS.match(phrase(code[index + 1 : index + 9]))
            rest = code[index + 1 :]
            selects.append(current := Select(is_wanted or bool(assigns), _items(rest), rest))
            is_wanted = False
        elif word == "SELECT" and current:
            current.is_compound = True
        elif word in ("INTO", "FETCH") and current:
            current.is_silent |= word == "INTO"
            current = None if current.keys or word == "FETCH" else current
        elif word == "BY" and before in ("ORDER", "SIBLINGS"):
            # Its queries may all stand in brackets.
            selects += [] if current else [current := Select(is_silent=False)]
            selects[-1].keys = _items(code[index + 1 :])
    return selects


def _items(code: Code) -> list[list[Token]]:
    """Split the list with which some code starts, of columns or of keys."""
    items: list[list[Token]] = [[]]
    depth = 0
    for token in code:
        if not depth and token.word in _ENDS_A_LIST:
            break
        depth += (token.word in ("(", "CASE")) - (token.word in (")", "END"))
        if token.text == "," and not depth:
            items.append([])
        else:
            items[-1].append(token)
    return items
