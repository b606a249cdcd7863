"""Whether a set of rows of a native query was asked for in an order.

No engine says which statement a set came from, so this goes by the text.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from sqlparity._core.shapes import Ordering
from sqlparity._engines.native import phrase, string_content
from sqlparity._runner.native.reach import Code, Reach
from sqlparity._syntax.clients.steps import Call
from sqlparity._syntax.tokens import Token, TokenKind, words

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
_DIRECTION = re.compile(r"(?: ASC| DESC)?(?: NULLS \w+)?$")
ORDER_BY = re.compile(r"\bORDER\s+BY\b", re.IGNORECASE)
# What may stand before a value in a list of columns: the select's own words, and `alias =`.
_BEFORE_A_VALUE = (
    r"(?:distinct |all )?(?:top (?:\( \S+ \)|\S+) (?:percent )?(?:with ties )?)?(?:\S+ = )?"
)


@dataclass(frozen=True)
class Order:
    """One that `is_doubtful` may be that of another statement than the one which ran.

    It has its `select` if that is sure, with the `text` of the call or procedure that it is in.
    Otherwise the `candidates` are the orders of the sorted selects that may have run.
    """

    ordering: Ordering | None = None
    is_doubtful: bool = False
    select: "Select | None" = field(default=None, compare=False)
    text: str = field(default="", compare=False)
    candidates: Sequence["Order"] = field(default=(), compare=False)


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

    @property
    def has_star(self) -> bool:
        return any(phrase(item[-1:]) == "*" for item in self.items)

    @property
    def is_one_row(self) -> bool:
        """Whether it reads no table, as one that reports an error does not."""
        end = sum(len(item) + 1 for item in self.items)
        return not (self.keys or self.is_compound or phrase(self.rest[end - 1 : end]) == "FROM")

    def may_give(self, width: int) -> bool:
        return self.has_star or len(self.items) in (0, width)

    def ordering(self, columns: Sequence[str], width: int) -> Ordering | None:
        if not self.keys:
            return None
        found = (self.column_of(key, columns, width) for key in self.keys)
        indexes = tuple(index for index in found if index is not None)
        return Ordering(indexes) if len(indexes) == len(self.keys) else BY_HIDDEN_KEYS

    def column_of(self, key: Code, columns: Sequence[str], width: int) -> int | None:
        """Find the column that shows a sort key: by its number, its name or its expression."""
        value, has_all = _spelt(without_direction(key)), width == len(columns)
        if value.isdecimal():
            return int(value) - 1 if has_all and 0 < int(value) <= width else None
        *owner, name = value.split(" . ")
        named = [i for i, column in enumerate(columns) if _as_one_word(column) == name]
        if len(named) == 1 and (not owner or self._shows(owner[-1], name)):
            return named[0]
        if has_all and len(self.items) == width and not (self.has_star or self.is_compound):
            return self._item_like(rf"{re.escape(value)}(?: as)?(?: \S+)?")
        return None

    def _shows(self, table: str, name: str) -> bool:
        """`ORDER BY t.a` is neither by `u.a` nor by `b AS a`."""
        table, name = re.escape(table), re.escape(name)
        own = rf"(?:(?:\S+ \. )*{table} \. )?(?:\*|{name}(?:(?: as)? {name})?)"
        return self._item_like(own) is not None

    def _item_like(self, pattern: str) -> int | None:
        items = enumerate(map(_spelt, self.items))
        return next((i for i, item in items if re.fullmatch(_BEFORE_A_VALUE + pattern, item)), None)


def without_direction(key: Code) -> Code:
    return key[: _DIRECTION.sub("", phrase(key), count=1).count(" ") + 1]


def outside_brackets(code: Code) -> list[Token]:
    kept, depth = [], 0
    for token in code:
        depth -= token.word == ")"
        kept += [token] * (not depth)
        depth += token.word == "("
    return kept


def _spelt(code: Code) -> str:
    return " ".join(_as_one_word(token.name) for token in code)


def _as_one_word(name: str) -> str:
    return name.casefold().replace(" ", "_")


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
    else:
        selects = [each for each in selects if not each.is_one_row] or selects

    def placed(select: Select) -> Order:
        ordering, start = select.ordering(columns, width), select.rest or [*chain(*select.keys)]
        if not (call and start):
            return Order(ordering)
        text = call.text if any(token is start[0] for token in own) else reach.text_with(start[0])
        return Order(ordering, select=select if text else None, text=text)

    orders = list(map(placed, selects))
    found, sorted_ones = [each.ordering for each in orders], [e for e in orders if e.ordering]
    sure = orders[0] if len(orders) == 1 else Order(candidates=sorted_ones)
    if not any(found):
        is_built = any(ORDER_BY.search(string_content(token)) for token in code)
        return Order(BY_HIDDEN_KEYS, is_doubtful=True) if is_built else sure
    ordering = found[0] if len(set(found)) == 1 else BY_HIDDEN_KEYS
    return replace(sure, ordering=ordering, is_doubtful=not all(found))


def _with_procedures(code: Code, reach: Reach, seen: set[str]) -> Iterator[Token]:
    for token in code:
        yield token
        if token.name.upper() not in seen and (bodies := reach.procedure(token)):
            seen.add(token.name.upper())
            yield from _with_procedures(bodies[-1], reach, seen)
            # Or else the call's arguments would seem to go on from the last clause.
            yield Token(TokenKind.SYMBOL, ";", token.end)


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
