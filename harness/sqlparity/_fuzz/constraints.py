"""Holds generated values to a table's constraints, as PostgreSQL itself has them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import starmap
from typing import Any

from sqlparity._core.errors import EngineError
from sqlparity._core.sessions import Bind, Session, rows_of
from sqlparity._core.tables import Column, ForeignKey, Table, UniqueRule
from sqlparity._core.types import Kind, Row, SqlType, Value
from sqlparity._runner.compiling.vocabulary import vocabulary_of
from sqlparity._runner.workers.workspace import LoadedSession

_TEXT = SqlType(Kind.TEXT)
# Each column with its type, and with each type that this is a domain over.
_COLUMNS = """
WITH RECURSIVE types (column_number, type_id) AS (
  SELECT attnum, atttypid FROM pg_attribute WHERE attrelid = CAST(:name AS regclass)
  UNION ALL SELECT column_number, typbasetype FROM types JOIN pg_type ON oid = type_id
  WHERE typtype = 'd'
)
SELECT attname::text, format_type(atttypid, atttypmod),
       (SELECT typnamespace <> 'pg_catalog'::regnamespace FROM pg_type WHERE oid = atttypid),
       ARRAY(SELECT enumlabel::text FROM types JOIN pg_enum ON enumtypid = type_id
             WHERE column_number = attnum ORDER BY enumsortorder),
       ARRAY(SELECT pg_get_constraintdef(oid) FROM types JOIN pg_constraint ON contypid = type_id
             WHERE column_number = attnum),
       (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
        WHERE adrelid = attrelid AND adnum = attnum AND attgenerated <> '')
FROM pg_attribute WHERE attrelid = CAST(:name AS regclass) AND attnum > 0 AND NOT attisdropped
"""
# Checks, then MATCH FULL, and then that there is a partition for a row to go to.
_CHECKS = """
SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint
WHERE conrelid = CAST(:name AS regclass) AND contype = 'c'
UNION ALL
SELECT format('num_nulls(%s) IN (0, %s)', string_agg(quote_ident(attname), ', '), count(*))
FROM pg_constraint AS k JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
WHERE conrelid = CAST(:name AS regclass) AND confmatchtype = 'f' GROUP BY k.oid
UNION ALL
SELECT string_agg(coalesce(pg_get_partition_constraintdef(relid), 'true'), ' OR ')
FROM pg_partition_tree(CAST(:name AS regclass)) WHERE isleaf AND level > 0 HAVING count(*) > 0
"""
_EXCLUSIONS = """
SELECT ARRAY(SELECT pg_get_indexdef(conindid, n, true) FROM generate_series(1, indnkeyatts) AS n),
       ARRAY(SELECT oprname::text FROM unnest(conexclop) WITH ORDINALITY AS each (id, n)
             JOIN pg_operator ON oid = id ORDER BY n),
       coalesce(pg_get_expr(indpred, indrelid), 'true')
FROM pg_constraint JOIN pg_index ON indexrelid = conindid
WHERE conrelid = CAST(:name AS regclass) AND contype = 'x'
"""
_KEYS_OF_PARTITIONS = """
WITH names (id, name) AS (
  SELECT c.oid, concat(nullif(nspname::text, current_schema()) || '.', relname)
  FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = relnamespace
), columns (id, side, names) AS (
  SELECT k.oid, side, array_agg(attname::text ORDER BY n) FROM pg_constraint AS k,
    LATERAL (VALUES (1, conrelid, conkey), (2, confrelid, confkey)) AS s (side, owner, numbers),
    unnest(numbers) WITH ORDINALITY AS u (number, n), pg_attribute
  WHERE contype = 'f' AND conparentid = 0 AND pg_partition_root(conrelid) <> conrelid
    AND attrelid = owner AND attnum = number
  GROUP BY k.oid, side
)
SELECT DISTINCT child.name, own.names, parent.name, theirs.names FROM pg_constraint AS k
JOIN columns AS own ON own.id = k.oid AND own.side = 1
JOIN columns AS theirs ON theirs.id = k.oid AND theirs.side = 2
JOIN names AS child ON child.id = pg_partition_root(conrelid)
JOIN names AS parent ON parent.id = coalesce(pg_partition_root(confrelid), confrelid)
ORDER BY 1, 2, 3
"""


def with_keys_of_partitions(tables: Sequence[Table], holder: Session) -> list[Table]:
    """Give a partitioned table the foreign keys that only its partitions declare."""
    more = defaultdict(list)
    for child, own, parent, theirs in _rows(holder, _KEYS_OF_PARTITIONS):
        more[child].append(ForeignKey(tuple(own), parent, tuple(theirs)))
    return [replace(t, foreign_keys=(*t.foreign_keys, *more[t.name])) for t in tables]


@dataclass(frozen=True)
class _Declared:
    """A column's own type, of which ours may be no more than the likeness."""

    type: str
    is_users_type: bool
    labels: Sequence[str]
    domain_checks: Sequence[str]
    formula: str | None


class Constraints:
    """Asks PostgreSQL what one table would take. A row has a value for each of `columns`."""

    def __init__(self, source: LoadedSession, holder: Session, table: Table, spelt: str) -> None:
        """`holder` is the session of `source`, lent with the schema in it."""
        ask = partial(_rows, holder, binds=[Bind("name", _TEXT, spelt)])
        self._source, self._table = source, table
        self.columns = tuple(column for column in table.columns if not column.generated)
        self._declared = {name: _Declared(*rest) for name, *rest in ask(_COLUMNS)}
        self._checks: list[str] = [check for (check,) in ask(_CHECKS)]
        generated = (column for column in table.columns if column.generated)
        self._checks += [f"{_quoted(c.name)} IS NOT NULL" for c in generated if not c.nullable]
        self._clashes = [_repeats(rule, table) for rule in self._unique_rules()]
        self._clashes += starmap(_overlaps, ask(_EXCLUSIONS))
        linked = {name for key in table.foreign_keys for name in key.columns}
        self._row_checks = [
            check
            for check in self._checks
            if len(read := self._read_by(check)) != 1 or read[0].generated or read[0].name in linked
        ]
        self._holds = cache(self._ask)

    @cached_property
    def entangled(self) -> list[Column]:
        """The columns that are checked along with others."""
        formulas = (each.formula for each in self._declared.values() if each.formula)
        texts = [*self._row_checks, *self._clashes, *formulas]
        return [column for column in self._read_by(" ".join(texts)) if not column.generated]

    def labels(self, column: Column) -> Sequence[str]:
        """Return those of a column's enum, if it has one."""
        return self._declared[column.name].labels

    def rules_of(self, column: Column) -> list[str]:
        """Return the checks that read a column, for the constants in them."""
        own = [check for check in self._checks if column in self._read_by(check)]
        return [*own, *self._declared[column.name].domain_checks]

    def takes_value(self, column: Column, value: Value) -> bool:
        """Say whether a value fits its column's type, and the checks of that column alone."""
        checks = [check for check in self._checks if self._read_by(check) == [column]]
        if not checks and not self._is_strange(column):
            return True
        if column.type.kind is Kind.UNKNOWN and not self._reads(column, value):
            return False
        return self._holds(_passing(checks), (column,), ((value,),))

    def takes_row(self, row: Row) -> bool:
        """Say whether a row passes the checks that `takes_value` does not make."""
        if not self._row_checks and len(self.columns) == len(self._table.columns):
            return True
        return self._holds(_passing(self._row_checks), self.columns, (row,))

    def takes_together(self, rows: Sequence[Row]) -> bool:
        """Say whether rows keep to the exclusions and unique rules that Python cannot judge."""
        if not self._clashes or len(rows) < 2:
            return True
        tests = " AND ".join(f"NOT EXISTS ({clash})" for clash in self._clashes)
        return self._holds(f"SELECT 1 WHERE {tests}", self.columns, tuple(rows))

    def computed(self, formula: str, name: str, value: Value) -> Value:
        """Return what a formula makes of a column's `value`, as text; None if it raises."""
        (column,) = (each for each in self._table.columns if each.name == name)
        given = f"SELECT CAST(:value AS {self._declared[name].type}) AS value"
        query = f"SELECT CAST({formula} AS text) FROM ({given}) AS v"
        try:
            ((text,),) = _rows(self._source.connect(), query, [Bind("value", column.type, value)])
        except (EngineError, ValueError):
            return None
        return None if text is None else str(text)

    def _unique_rules(self) -> Iterator[UniqueRule]:
        table = self._table
        yield from table.unique_rules
        strange = {c.name for c in table.columns if c.generated or self._is_strange(c)}
        for key in (table.primary_key, *table.unique_keys):
            if strange.intersection(key):
                yield UniqueRule(tuple(map(_quoted, key)))

    def _reads(self, column: Column, text: Value) -> bool:
        """Read text as loading does. A cast would cut or pad it to the type's length."""
        record = "json_to_record(json_build_object('value', :text))"
        query = f"SELECT 1 FROM {record} AS r (value {self._declared[column.name].type})"
        return finds_rows(self._source, query, [Bind("text", _TEXT, text)])

    def _is_strange(self, column: Column) -> bool:
        return column.type.kind is Kind.UNKNOWN or self._declared[column.name].is_users_type

    def _read_by(self, sql: str) -> list[Column]:
        words = _words(sql)
        return [column for column in self._table.columns if column.name.lower() in words]

    def _ask(self, query: str, columns: Sequence[Column], rows: Sequence[Row]) -> bool:
        """Tell whether a query of the rows, which it knows as `candidate`, finds anything."""
        binds = [
            [Bind(f"v{r}_{n}", column.type, row[n]) for n, column in enumerate(columns)]
            for r, row in enumerate(rows)
        ]
        types = [self._declared[column.name].type for column in columns]
        casts = (
            [f"CAST(:{b.name} AS {t})" for b, t in zip(row, types, strict=True)] for row in binds
        )
        values = ", ".join(f"({', '.join(row)})" for row in casts)
        names = ", ".join(_quoted(column.name) for column in columns)
        formulas = "".join(
            f", CAST({each.formula} AS {each.type}) AS {_quoted(name)}"
            for name, each in self._declared.items()
            if each.formula and columns == self.columns
        )
        given = f"SELECT *{formulas} FROM (VALUES {values}) AS given ({names})"
        sql = f"WITH candidate AS MATERIALIZED ({given}) {query}"
        return finds_rows(self._source, sql, [bind for row in binds for bind in row])


def finds_rows(source: LoadedSession, query: str, binds: Sequence[Bind]) -> bool:
    """Say whether PostgreSQL answers a query with a row, and not with none or an error."""
    try:
        return bool(_rows(source.connect(), query, binds))
    except EngineError:
        return False


def _rows(session: Session, query: str, binds: Sequence[Bind] = ()) -> list[Any]:
    return rows_of(session.execute(query, binds))


@cache
def _words(sql: str) -> frozenset[str]:
    return vocabulary_of([sql]).words


def _passing(checks: Sequence[str]) -> str:
    tests = " AND ".join(f"({check}\n) IS NOT FALSE" for check in checks)
    return f"SELECT 1 FROM candidate WHERE {tests or 'true'}"


def _repeats(rule: UniqueRule, table: Table) -> str:
    values = [f"({value}\n)" for value in rule.values]
    present = [f"{value} IS NOT NULL" for value in values if rule.nulls_distinct]
    where = " AND ".join([f"({rule.where}\n)", *present])
    rows = f"candidate AS {_quoted(table.name)} WHERE {where}"
    return f"SELECT FROM {rows} GROUP BY {', '.join(values)} HAVING count(*) > 1"


def _overlaps(values: Sequence[str], operators: Sequence[str], where: str) -> str:
    named = ", ".join(f"{value} AS v{n}" for n, value in enumerate(values))
    rows = f"SELECT row_number() OVER () AS n, {named} FROM candidate WHERE {where}"
    tests = "".join(f" AND a.v{n} {operator} b.v{n}" for n, operator in enumerate(operators))
    return f"WITH r AS ({rows}) SELECT FROM r AS a, r AS b WHERE a.n < b.n{tests}"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
