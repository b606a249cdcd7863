"""T-SQL's `SELECT`, from "SELECT", "FROM clause" and "ORDER BY clause"."""

from typing import ClassVar

from sqlglot import exp

from sqlparity._core.errors import SqlParityError
from sqlparity._syntax.queries.expressions import Node, is_star
from sqlparity._syntax.tokens import TokenKind
from sqlparity._syntax.tsql.windows import Windows
from sqlparity._syntax.tsql.words import LOCK_HINTS

_JOIN_HINTS = ("HASH JOIN", "LOOP JOIN", "MERGE JOIN", "REMOTE JOIN")


class Queries(Windows):
    set_operators: ClassVar = {
        "UNION": (1, exp.Union),
        "EXCEPT": (1, exp.Except),
        "INTERSECT": (2, exp.Intersect),
    }

    def unexpected(self, expected: str = "") -> SqlParityError:
        before = self.peek(-1)
        if self.at("ALL") and before in ("EXCEPT", "INTERSECT"):
            return self.error(324, f"there is no {before} ALL")
        if self.at("ALL") and before == "BY":
            return self.not_read("GROUP BY ALL")
        return super().unexpected(expected)

    def select(self) -> exp.Select:
        select = self.select_opening()
        if self.take("TOP"):
            select.set("limit", self._top())
        select.set("expressions", self.several(self.select_item))
        if self.take("INTO"):
            select.set("into", exp.Into(this=self.table_name()))
        if self.at("FROM"):
            self.from_clause(select)
        select.set("where", self.where())
        select.set("group", group := self.group_by())
        if group and (written := self.take("WITH ROLLUP", "WITH CUBE")):
            kind = exp.Rollup if written == "WITH ROLLUP" else exp.Cube
            group.set("expressions", [kind(expressions=group.expressions)])
        select.set("having", self.having())
        if windows := self.window_clause():
            select.meta["windows"] = windows
        if select.args.get("limit") and self.at("ORDER BY") and self.is_nested:
            self.query_ending(select)  # It belongs to the TOP, even beside a set operator.
        return select

    def _top(self) -> exp.Limit:
        if self.kind not in (TokenKind.NUMBER, TokenKind.BIND) and not self.at("("):
            raise self.unexpected()
        count, percent, ties = self.operand(), self.take("PERCENT"), self.take("WITH TIES")
        options = exp.LimitOptions(percent=bool(percent), with_ties=bool(ties))
        return exp.Limit(expression=count, limit_options=options)

    def select_item(self) -> Node:
        if self.peek() == "*":
            return self.star()
        if self.peek(1) == "=" and self._at_alias:
            alias = self._alias()
            self.advance()
            return exp.Alias(this=self.expression(), alias=alias)
        value = self.expression()
        if not is_star(value) and (self.take("AS") or self._at_alias):
            return exp.Alias(this=value, alias=self._alias())
        return value

    @property
    def _at_alias(self) -> bool:
        return self.at_name or self.kind is TokenKind.STRING

    def _alias(self) -> exp.Identifier:
        if self.at_name or not self._at_alias:
            return self.identifier()
        token = self.token
        return self.placed(exp.Identifier(this=self.string().name, quoted=True), token)

    def query_ending(self, query: Node) -> None:
        if not self.at("ORDER BY"):
            return
        query.set("order", self.order_by())
        if self.take("OFFSET"):
            query.set("offset", exp.Offset(expression=self._row_count()))
            if self.take("FETCH"):
                self.expect("FIRST", "NEXT")
                fetch = exp.Fetch(count=self._row_count())
                self.expect("ONLY")
                # A `TOP` keeps its place, so that a reader sees that both are there.
                query.set("limit", query.args.get("limit") or fetch)
        if self.peek() in self.set_operators and self.is_nested and not query.args.get("limit"):
            raise self.not_read("ORDER BY before a set operator in a subquery")

    def _row_count(self) -> Node:
        count = self.scalar()
        self.expect("ROW", "ROWS")
        return count

    def table_name(self) -> exp.Table:
        if self.kind is TokenKind.BIND:
            return exp.Table(this=self.variable())
        if self.at("."):
            raise self.not_read("a name that starts with a dot")
        if self.peek(1) == self.peek(2) == ".":
            database = self.identifier()
            self.position += 2
            return exp.Table(this=self.identifier(), db=exp.Identifier(this=""), catalog=database)
        return super().table_name()

    def bare_table(self) -> Node:
        if subject := self.subject():
            return exp.Table(this=self.with_methods(subject))
        if self._is_bare_hint(1) or (self.peek(1) == "." and self._is_bare_hint(3)):
            return self.table_name()
        if self.take("( VALUES"):
            rows = exp.Values(expressions=self.several(self.row))
            self.expect(")")
            return rows
        table = super().bare_table()
        if isinstance(table.this, exp.Table) and not table.this.args.get("joins"):
            raise self.error(102, "incorrect syntax near ')'", self.tokens[self.position - 1])
        is_openjson = (
            isinstance(table.this, exp.Anonymous) and table.this.name.upper() == "OPENJSON"
        )
        if is_openjson and self.take("WITH"):
            table.this.set("schema", list(self.listed(self._json_column)))
        return table

    def _json_column(self) -> exp.JSONColumnDef:
        return exp.JSONColumnDef(
            this=self.identifier(),
            kind=self.data_type(),
            collation=self.take("COLLATE") and self.identifier().name,
            path=self.string() if self.kind is TokenKind.STRING else None,
            format_json=bool(self.take("AS JSON")),
        )

    def _is_bare_hint(self, ahead: int) -> bool:
        """Without `WITH`, it would pass for the argument of a call or for the alias of a column."""
        is_hint = self.peek(ahead) == "(" and self.peek(ahead + 1) in LOCK_HINTS
        if is_hint and self.peek(ahead + 2) != ")":
            raise self.not_read("several table hints without WITH")
        return is_hint

    def table_hints(self, table: Node) -> None:
        if self.at("WITH (") or self._is_bare_hint(0):
            if isinstance(table.this, exp.Anonymous):
                raise self.not_read("the columns of a table function")
            self.take("WITH")
            table.set("hints", [exp.WithTableHint(expressions=list(self.listed(self.hint)))])

    def hint(self) -> exp.Var:
        """Read a hint, which is known by its first word, and by the index that it may name."""
        if self.at(",", ")"):
            raise self.unexpected()
        word = self.keyword()
        if word.name == "INDEX" and (self.at("(", "=") and self.peek(2) == ")"):
            word.meta["index"] = self.tokens[self.position + 1].name
        self.skip((",",))
        return word

    @property
    def at_output(self) -> bool:
        """The word is not reserved, so it is an alias unless a value follows it."""
        follows = self.peek(1) in ("$", "CASE", "NULL") or self.peek(2) in (".", "(")
        return self.peek() == "OUTPUT" and follows and self.peek(1) != "WITH"

    def table_alias(self) -> exp.TableAlias | None:
        if not self.take("AS") and (not self.at_name or self.at_output or self.at_windows):
            return None
        name = self.identifier()
        return exp.TableAlias(
            this=name, columns=[] if self._is_bare_hint(0) else self.identifiers()
        )

    def join_opening(self) -> exp.Join | None:
        start = self.position
        side = self.take("LEFT", "RIGHT", "FULL")
        kind = self.take("OUTER" if side else "INNER")
        if (side or kind) and (hint := self.take(*_JOIN_HINTS)):
            join = exp.Join(side=side, kind=kind)
            join.meta["needs_equality"] = hint != "LOOP JOIN"
            if hint == "LOOP JOIN" and side in ("RIGHT", "FULL"):
                raise self.not_read(f"a {side} LOOP JOIN")
            return join
        self.position = start
        return super().join_opening()

    def join_condition(self, join: exp.Join) -> None:
        super().join_condition(join)
        test = join.args["on"].unnest()
        tests = test.flatten() if isinstance(test, exp.And) else [test]
        if join.meta.get("needs_equality") and not any(isinstance(t, exp.EQ) for t in tests):
            raise self.not_read("a join hint without an equality")

    def pivot(self) -> exp.Pivot | None:
        if not (written := self.take("PIVOT", "UNPIVOT")):
            return None
        self.expect("(")
        if written == "PIVOT" and self.peek(1) == "(" and self.peek(2) in ("DISTINCT", "ALL"):
            self.position += 2
            raise self.unexpected()
        measure = self.scalar() if written == "PIVOT" else self.identifier()
        field = self.pivot_field(self.column_reference, self.column_reference)
        return exp.Pivot(expressions=[measure], fields=[field], unpivot=written == "UNPIVOT")
