"""Oracle's `SELECT` (sqlrf/SELECT.html and its diagrams)."""

from collections.abc import Callable
from functools import cached_property
from typing import ClassVar

from sqlglot import exp

from sqlparity._syntax.oracle.calls import Calls
from sqlparity._syntax.oracle.words import KEYWORD_VALUES, NEWER
from sqlparity._syntax.queries.expressions import Node, is_star
from sqlparity._syntax.tokens import TokenKind

# These words are not reserved, so each is an alias unless it opens its clause.
_CLAUSE_OPENINGS = (
    *("INNER JOIN", "CROSS JOIN", "CROSS APPLY", "OUTER APPLY", "OUTER JOIN", "USING ("),
    *(f"{side} {word}" for side in ("LEFT", "RIGHT", "FULL") for word in ("JOIN", "OUTER")),
    *(f"NATURAL {word}" for word in ("JOIN", "INNER", "LEFT", "RIGHT", "FULL")),
    *("PIVOT (", "UNPIVOT (", "UNPIVOT INCLUDE", "UNPIVOT EXCLUDE", "FETCH FIRST", "FETCH NEXT"),
    *("EXCEPT SELECT", "EXCEPT ALL", "EXCEPT DISTINCT", "EXCEPT (", "PARTITION BY"),
)
# The `method` of an outer join that is done for each partition of a side.
PARTITIONED_LEFT, PARTITIONED_RIGHT = "LEFT BY PARTITIONS", "RIGHT BY PARTITIONS"
_AFTER_ITEMS = (")", ";", "WHERE", "CONNECT", "START", "GROUP", "HAVING", "ORDER", "FETCH", "FOR")


class Queries(Calls):
    """`ORDER SIBLINGS BY` is a select's `sort`; `SEARCH` and `CYCLE`, a CTE's `key_expressions`."""

    set_operators: ClassVar = {
        "UNION": (1, exp.Union),
        "MINUS": (1, exp.Except),
        "EXCEPT": (1, exp.Except),
        "INTERSECT": (1, exp.Intersect),
    }

    def set_operator(self) -> bool:
        if self.version >= NEWER:
            self.advance()
            return self.take("ALL", "DISTINCT") == "ALL"
        if self.at("EXCEPT"):
            raise self.error(933, "19c has MINUS, not EXCEPT")
        return super().set_operator()

    def from_clause(self, select: exp.Select) -> None:
        ends = self.done or self.at(*_AFTER_ITEMS, *self.set_operators)
        if self.version >= NEWER and ends:
            select.set("from_", exp.From(this=exp.Table(this=exp.to_identifier("DUAL"))))
        else:
            super().from_clause(select)

    def common_table(self) -> exp.CTE:
        if self.at("RECURSIVE") and self.peek(1) not in ("AS", "("):
            raise self.error(905, "WITH takes no RECURSIVE")
        table = super().common_table()
        if self.take("SEARCH"):
            kind = self.expect("DEPTH", "BREADTH")
            self.expect("FIRST BY")
            order = exp.Order(expressions=self.several(self.sort_key))
            table.append("key_expressions", self._added_column(kind, order))
        if self.take("CYCLE"):
            watched = exp.Tuple(expressions=self.several(self.column_reference))
            table.append("key_expressions", cycle := self._added_column("CYCLE", watched))
            for mark in ("TO", "DEFAULT"):
                self.expect(mark)
                cycle.set(mark.lower(), self.operand())
        return table

    def _added_column(self, kind: str, keys: Node) -> exp.RecursiveWithSearch:
        self.expect("SET")
        return exp.RecursiveWithSearch(kind=kind, this=keys, expression=self.identifier())

    def select(self) -> exp.Select:
        select = self.select_opening()
        select.set("expressions", [self.star()] if self.at("*") else self.several(self._item))
        if self.in_block and self.at("INTO", "BULK COLLECT"):
            select.set("into", self.into_variables())
        self.from_clause(select)
        select.set("where", self.where())
        select.set("connect", self._connect())
        having = self.having()
        select.set("group", self.group_by())
        select.set("having", having or self.having())
        if self.take("ORDER SIBLINGS BY"):
            select.set("sort", exp.Order(expressions=self.several(self.sort_key), siblings=True))
            if self.at("ORDER", *self.set_operators):
                raise self.unexpected()
        return select

    def into_variables(self) -> exp.Into:
        is_bulk = self.expect("INTO", "BULK COLLECT INTO") != "INTO"
        return exp.Into(expressions=self.several(self.operand), bulk_collect=is_bulk)

    @property
    def _at_alias(self) -> bool:
        """Whether a name comes next that can be an alias without `AS`."""
        is_keyword = self.peek() in KEYWORD_VALUES or self.at("CONNECT_BY_ROOT", "BULK COLLECT")
        return self.at_name and not is_keyword

    def _item(self) -> Node:
        start, value = self.position, self.expression()
        if self.at("FILTER ( WHERE"):
            raise self.error(923, "19c has no FILTER")
        opens_clause = self.version >= NEWER and self.at(*_CLAUSE_OPENINGS)
        if is_star(value) or opens_clause or not (self.take("AS") or self._at_alias):
            return self._named_by_its_text(value, start)
        if not self.at_name:
            raise self.error(923, f"{self.token.text} cannot be an alias")
        return exp.Alias(this=value, alias=self.identifier())

    def _named_by_its_text(self, value: Node, start: int) -> Node:
        """Give an item the name that Oracle derives, if the statement uses it: `"COUNT(*)"`."""
        if isinstance(value, exp.Column) or is_star(value):
            return value
        text = "".join(token.text for token in self.tokens[start : self.position])
        name = "".join(text.upper().split())
        if name not in self._quoted_names:
            return value
        return exp.Alias(this=value, alias=exp.Identifier(this=name, quoted=True))

    @cached_property
    def _quoted_names(self) -> frozenset[str]:
        return frozenset(token.name for token in self.tokens if token.kind is TokenKind.QUOTED)

    def _connect(self) -> exp.Connect | None:
        start = self.expression() if self.take("START WITH") else None
        if not start and not self.at("CONNECT BY"):
            return None
        self.expect("CONNECT BY")
        nocycle, link = self.take("NOCYCLE"), self.expression()
        if not start and self.take("START WITH"):
            start = self.expression()
        return exp.Connect(start=start, connect=link, nocycle=bool(nocycle))

    def query_ending(self, query: Node) -> None:
        self._lock(query)
        if self.at("ORDER BY"):
            query.set("order", self.order_by())
        token = self.token
        if self.take("OFFSET"):
            query.set("offset", exp.Offset(expression=self._row_count()[0]))
        if self.take("FETCH FIRST", "FETCH NEXT"):
            count, is_share = (None, False) if self.take("ROW", "ROWS") else self._row_count()
            if not (ending := self.take("ONLY", "WITH TIES")):
                raise self.error(905, "FETCH ends in ONLY or WITH TIES", token)
            options = exp.LimitOptions(with_ties=ending != "ONLY", percent=is_share)
            query.set("limit", exp.Fetch(count=count, limit_options=options))
        self._lock(query)

    def _lock(self, query: Node) -> None:
        """Read `FOR UPDATE`, which may stand on either side of `ORDER BY`."""
        token = self.token
        if query.args.get("locks") or not self.take("FOR UPDATE"):
            return
        columns = self.several(self.column_reference) if self.take("OF") else []
        lock = exp.Lock(update=True, expressions=columns)
        if self.take("WAIT"):
            self.integer()
        elif at_once := self.take("NOWAIT", "SKIP LOCKED"):
            lock.set("wait", exp.var(at_once))
        query.set("locks", [self.placed(lock, token)])

    def _row_count(self) -> tuple[Node, bool]:
        """Read a number of rows, and tell whether it is a percentage."""
        may_be_share, count = self.peek(-1) != "OFFSET", self.scalar()
        is_share = may_be_share and bool(self.take("PERCENT"))
        if not self.take("ROW", "ROWS"):
            raise self.error(905, "ROWS must follow the number of rows")
        return count, is_share

    def table(self) -> Node:
        if self.at("TABLE ( SELECT"):
            raise self.not_read("TABLE of a subquery")
        if self.at("ONLY ("):
            raise self.not_read("FROM ONLY")
        if self.at("JSON_TABLE ("):
            return self.lateral()  # It sees the tables before it without being told to.
        if self.version >= NEWER and self.at("( VALUES"):
            return self._table_of_values()
        if not self.at("LATERAL ("):
            return super().table()
        self.advance()
        return self.lateral()

    def _table_of_values(self) -> exp.Values:
        self.expect("( VALUES")
        rows = self.several(lambda: exp.Tuple(expressions=list(self.listed(self.expression))))
        self.expect(")")
        self.take("AS")
        if not self.at_name or self.peek(1) != "(":
            raise self.not_read("VALUES without names for itself and its columns")
        alias = exp.TableAlias(this=self.identifier(), columns=self.identifiers())
        return exp.Values(expressions=rows, alias=alias)

    def bare_table(self) -> Node:
        if self.at("JSON_TABLE ("):
            table = super().bare_table()
            self.take("AS")  # No other table may have it, but the manual's examples do.
            return table
        if not self.at("TABLE ("):
            return super().bare_table()
        token = self.advance()
        call = exp.Anonymous(this="TABLE", expressions=[self.enclosed(self.expression)])
        return exp.Table(this=self.placed(call, token))

    def table_alias(self) -> exp.TableAlias | None:
        opens_clause = self.at(*_CLAUSE_OPENINGS) or any(map(self.at_keyword, ("JOIN", "OFFSET")))
        is_alias = self._at_alias and not opens_clause
        if self.at("( + )"):
            raise self.not_read("(+) after a table function")
        return exp.TableAlias(this=self.identifier()) if is_alias else None

    def join(self) -> exp.Join | None:
        if self.at("PARTITION BY"):
            return self._join_of_partitions()
        if not self.take("NATURAL"):
            return super().join()
        if not (join := self.join_opening()):
            raise self.unexpected()
        join.set("method", "NATURAL")
        join.set("this", self.table())
        return join

    def _join_of_partitions(self) -> exp.Join | None:
        """Partitions with no join after them belong to the right side of the join around them."""
        start, keys = self.position, self._partition_keys()
        if not self.at("LEFT", "RIGHT", "FULL"):
            self.position = start
            return None
        join = super().join()
        if join is None or join.method:
            raise self.not_read("PARTITION BY on both sides of a join")
        join.set("method", PARTITIONED_LEFT)
        join.set("expressions", keys)
        return join

    def _partition_keys(self) -> list[Node]:
        self.expect("PARTITION BY")
        if not self.at("("):
            raise self.not_read("PARTITION BY without parentheses")
        return list(self.listed(self.expression))

    def join_condition(self, join: exp.Join) -> None:
        if self.at("PARTITION BY"):
            join.set("method", PARTITIONED_RIGHT)
            join.set("expressions", self._partition_keys())
        if self.take("USING"):
            join.set("using", list(self.listed(self.identifier)))
        elif self.at("ON"):
            super().join_condition(join)
        else:
            raise self.error(905, "at JOIN")

    def pivot(self) -> exp.Pivot | None:
        if not (written := self.take("PIVOT", "UNPIVOT")):
            return None
        is_unpivot = written == "UNPIVOT"
        keeps_nulls = is_unpivot and self.take("INCLUDE NULLS", "EXCLUDE NULLS") == "INCLUDE NULLS"
        label = self.operand if is_unpivot else self.identifier
        self.expect("(")
        measures = self.several(lambda: self._labelled(label))
        field = self.pivot_field(self.operand, lambda: self._labelled(label))
        return exp.Pivot(
            expressions=measures, fields=[field], unpivot=is_unpivot, include_nulls=keeps_nulls
        )

    def _labelled(self, label: Callable[[], Node]) -> Node:
        value = self.scalar()
        return exp.Alias(this=value, alias=label()) if self.take("AS") or self.at_name else value
