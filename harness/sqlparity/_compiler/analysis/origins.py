"""Where a value comes from, through subqueries, CTEs and `RETURNING`."""

from collections import defaultdict
from itertools import chain

from sqlglot import exp

from sqlparity._compiler.facts import facts, has_facts
from sqlparity._compiler.frontend.types.calls import arguments, call_name
from sqlparity._compiler.trees import WRITES, branches, outputs
from sqlparity._core.randomness import RANDOM_FUNCTIONS
from sqlparity._core.shapes import TableColumn
from sqlparity._syntax.queries.walks import children, nodes_of

# Ends the search in a recursive query.
_MOST_STEPS = 20


class Origins:
    """Follows values to their definitions. It is good until one of their statements changes."""

    def __init__(self) -> None:
        self._statements: dict[int, _Sources] = {}
        self._copied: dict[tuple[int, int], TableColumn | None] = {}
        self._are_random: dict[tuple[int, int], bool] = {}

    def definitions_of(self, value: exp.Expr) -> list[exp.Expr]:
        """List the values that a subquery, or a column of one, takes. A stored column has none."""
        if _is_extreme(value):
            return arguments(value)
        if isinstance(value, exp.Query):
            return given_columns(value)[0]
        statement = value.root()
        if id(statement) not in self._statements:
            self._statements[id(statement)] = _Sources(statement)
        return self._statements[id(statement)].values(value.text("table"), value.name)

    def copied_column(self, value: exp.Expr, steps: int = _MOST_STEPS) -> TableColumn | None:
        """Return the stored column of which a value is an unchanged copy, if there is one."""
        if (key := (id(value), steps)) not in self._copied:
            self._copied[key] = self._copied_column(value.unalias().unnest(), steps)
        return self._copied[key]

    def _copied_column(self, value: exp.Expr, steps: int) -> TableColumn | None:
        if isinstance(value, exp.Cast) and has_facts(value) and facts(value).type.is_integer:
            value = value.this.unnest()
        if not steps or not (isinstance(value, exp.Column | exp.Query) or _is_extreme(value)):
            return None
        if definitions := self.definitions_of(value):
            found = {self.copied_column(each, steps - 1) for each in definitions}
        else:
            found = set(facts(value).columns if has_facts(value) else ())
        return found.pop() if len(found) == 1 else None

    def is_random(self, value: exp.Expr, steps: int = _MOST_STEPS) -> bool:
        """Say whether a value is made of a random one, whichever branch of it is taken."""
        if (key := (id(value), steps)) not in self._are_random:
            self._are_random[key] = self._is_random(value.unalias().unnest(), steps)
        return self._are_random[key]

    def _is_random(self, value: exp.Expr, steps: int) -> bool:
        name = call_name(value)
        if name in RANDOM_FUNCTIONS:
            return True
        # Whether a value is there does not depend on what was drawn.
        if isinstance(value, exp.Exists | exp.Is) or name == "count":
            return False
        if isinstance(value, exp.Case):
            choices = [*(it.args["true"] for it in value.args["ifs"]), value.args.get("default")]
            return all(self.is_random(each, steps) for each in choices if each)
        if name == "coalesce":
            return self.is_random(arguments(value)[0], steps)
        if isinstance(value, exp.Column | exp.Query):
            definitions = self.definitions_of(value) if steps else []
            return bool(definitions) and all(self.is_random(it, steps - 1) for it in definitions)
        if isinstance(value, exp.Window | exp.Filter):
            return self.is_random(value.this, steps)
        return any(self.is_random(part, steps) for part in children(value) if has_facts(part))


class _Sources:
    """The subqueries and CTEs of a statement, by the aliases under which they are read."""

    def __init__(self, statement: exp.Expr) -> None:
        self._read_as: dict[str, set[str]] = defaultdict(set)
        self._queries: dict[str, list[exp.Expr]] = defaultdict(list)
        self._columns: dict[str, dict[str, list[exp.Expr]]] = {}
        for item in nodes_of(statement, exp.Table, exp.Subquery, exp.Lateral, exp.CTE):
            if isinstance(item, exp.Table):
                self._read_as[item.alias].add(item.name)
            elif item.alias:
                self._queries[item.alias].append(item.this)

    def values(self, alias: str, column: str) -> list[exp.Expr]:
        names = sorted({alias, *self._read_as[alias]})
        return [value for name in names for value in self._columns_of(name)[column]]

    def _columns_of(self, name: str) -> dict[str, list[exp.Expr]]:
        if name not in self._columns:
            self._columns[name] = defaultdict(list)
            for values in chain.from_iterable(map(given_columns, self._queries[name])):
                self._columns[name][values[0].alias] += values
        return self._columns[name]


def given_columns(statement: exp.Expr) -> list[list[exp.Expr]]:
    """List the values that each column of a query, a row, `VALUES` or `RETURNING` takes."""
    if isinstance(statement, exp.Query):
        rows = [select.expressions for select in branches(statement)]
    elif isinstance(statement, exp.Values):
        rows = [row.expressions for row in statement.expressions]
    elif isinstance(statement, WRITES):
        rows = [outputs(statement)]
    else:
        rows = [statement.expressions if isinstance(statement, exp.Tuple) else []]
    return list(map(list, zip(*rows, strict=True)))


def _is_extreme(value: exp.Expr) -> bool:
    return call_name(value) in ("min", "max")
