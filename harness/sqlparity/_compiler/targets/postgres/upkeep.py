"""What PostgreSQL is told between one set of rows and the next, and what it is asked.

Its own catalog knows what ours need not: the keys and triggers of partitions, for one.
"""

from collections.abc import Sequence

from sqlparity._compiler.catalog import Counter, ViewDef
from sqlparity._compiler.printing.scripts import quoted
from sqlparity._compiler.upkeep import UpkeepWriter
from sqlparity._core.loading import Frame, Restart, Upkeep

# They end with their transaction.
_OPTIONS = dict.fromkeys(("transaction", "constraints", "local"), "")
# In the order of creation, which is that in which a table's foreign keys act.
_PAUSES = """
WITH RECURSIVE family (name, relation) AS (
  SELECT name, spelt::regclass::oid FROM (VALUES {tables}) AS given (name, spelt)
  UNION SELECT name, inhrelid FROM family JOIN pg_inherits ON inhparent = relation
), hooks (oid, relation, kind, name, state) AS (
  SELECT oid, tgrelid, 'TRIGGER', tgname, tgenabled FROM pg_trigger WHERE NOT tgisinternal
  UNION ALL SELECT oid, ev_class, 'RULE', rulename, ev_enabled FROM pg_rewrite
), pauses (oid, child, parent, stop, resume) AS (
  SELECT k.oid, coalesce(child.name, ''), parent.name,
         format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
         format('ALTER TABLE %s ADD CONSTRAINT %I %s',
                conrelid::regclass, conname, pg_get_constraintdef(k.oid))
  FROM pg_constraint AS k
  JOIN family AS parent ON parent.relation = confrelid
  LEFT JOIN family AS child ON child.relation = conrelid
  WHERE contype = 'f' AND conparentid = 0
  UNION ALL
  SELECT k.oid, family.name, NULL,
         format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
         format('ALTER TABLE %s ADD CONSTRAINT %I %s',
                conrelid::regclass, conname, pg_get_constraintdef(k.oid))
  FROM pg_constraint AS k JOIN family ON relation = conrelid
  WHERE NOT convalidated AND conislocal AND current_schema() = 'public'
  UNION ALL
  SELECT h.oid, family.name, NULL,
         format('ALTER TABLE ONLY %s DISABLE %s %I', relation::regclass, kind, h.name),
         format('ALTER TABLE ONLY %s ENABLE %s %s %I', relation::regclass,
                CASE state WHEN 'A' THEN 'ALWAYS' END, kind, h.name)
  FROM hooks AS h JOIN family USING (relation)
  WHERE state IN ('O', 'A')
)
SELECT child, parent, stop, resume FROM pauses ORDER BY oid
"""
# Any row that is written has a newer `xmin`, and so has a table that is made or altered.
_MARK = "concat(count(*), ' ', max(xmin::text::bigint))"
_SCHEMA_MARK = f"""
SELECT 'schema', '', {_MARK} FROM pg_class
WHERE relnamespace IN (quote_ident(current_schema())::regnamespace, pg_my_temp_schema())"""
_SETTINGS = """
SELECT 'RESET ALL;' || string_agg(format('SELECT set_config(%L, %L, false)', name, setting), ';')
FROM pg_settings WHERE source = 'session' AND context = 'user'"""

# A plain table whose file has no page has no row, not even one that is yet to be committed.
_EMPTY = """
SELECT name FROM (VALUES {tables}) AS given (name, spelt)
JOIN pg_class ON pg_class.oid = to_regclass(spelt)
WHERE relkind = 'r' AND NOT relhassubclass AND pg_relation_size(to_regclass(spelt)) = 0
"""
_MOST_ASKED_SINGLY = 20
# The time to plan a union grows as the square of its branches.
_MOST_BRANCHES = 25


def _united(queries: Sequence[str]) -> str:
    groups = (queries[at : at + _MOST_BRANCHES] for at in range(0, len(queries), _MOST_BRANCHES))
    return ";\n".join(map("\nUNION ALL ".join, groups))


class PostgresUpkeepWriter(UpkeepWriter):
    def upkeep(self) -> Upkeep:
        restarts = self.restarts()
        tables = ", ".join(f"({quoted(n)}, {quoted(spelt)})" for n, spelt in self.tables.items())
        positions = list(map(self._position, restarts))
        moves = (f"SELECT 'sequence', name, next::text FROM ({each}) AS s" for each in positions)
        marks = {
            n: f"SELECT 'table', {quoted(n)}, {_MARK} FROM {t}" for n, t in self.tables.items()
        }
        return Upkeep(
            self.tables,
            restarts,
            options=_OPTIONS,
            pauses_query=tables and _PAUSES.format(tables=tables),
            survey_query=_united([_SCHEMA_MARK, *moves]),
            marks=marks,
            empty_query=_EMPTY.format(tables=tables) if len(marks) > _MOST_ASKED_SINGLY else "",
            positions_query=_united(positions),
            settings_query=_SETTINGS,
            refreshes=tuple(map(self._refresh, self._materialized_views())),
        )

    def _materialized_views(self) -> list[ViewDef]:
        """List them so that each comes after those that it reads."""
        names = self.catalog.extras.materialized_views if self.catalog.extras else ()
        views = (each for each in self.catalog.relations.values() if isinstance(each, ViewDef))
        return [view for view in views if view.name in names]

    def _refresh(self, view: ViewDef) -> str:
        """Rows for which the view's query raises cost only the queries that read it."""
        refresh = f"REFRESH MATERIALIZED VIEW {self.spelling.qualified(view.name)}"
        block = f"BEGIN {refresh}; EXCEPTION WHEN OTHERS THEN {refresh} WITH NO DATA; END"
        return f"DO {quoted(block)}"

    def has_sequence(self, counter: Counter) -> bool:
        return True

    def restart(self, counter: Counter) -> Frame:
        return f"SELECT setval({quoted(self.spelling.qualified(counter.name))}, ", ", false)"

    def _position(self, restart: Restart) -> str:
        number = f"last_value::numeric + is_called::int * {restart.step}"
        sequence = self.spelling.qualified(restart.sequence)
        return f"SELECT {quoted(restart.sequence)} AS name, {number} AS next FROM {sequence}"
