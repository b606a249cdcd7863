"""Aggregate and analytic functions, other than those that every dialect has."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlglot import exp

from sqlparity._core.types import Kind
from sqlparity._syntax.oracle.calls import FROM_LAST
from sqlparity._translator.common.scopes import embedded
from sqlparity._translator.common.standard.windows import direction, over, sort_keys
from sqlparity._translator.common.text import Sql, call, enclosed, sql, string
from sqlparity._translator.common.values import NULL, Value, computed
from sqlparity._translator.oracle import assumptions
from sqlparity._translator.oracle.values import conversions, types
from sqlparity._translator.oracle.values.conversions import as_number, as_text
from sqlparity._translator.oracle.values.functions.choices import nvl
from sqlparity._translator.oracle.values.sites import Site
from sqlparity._translator.oracle.values.types import INEXACT, Family, family

_GROUP_FIRST = "compute it in a grouped subquery, and join that"
_STATISTICS = {
    "AVG": "avg",
    **dict.fromkeys(("VARIANCE", "STDDEV"), "variance"),
    **dict.fromkeys(("VAR_POP", "STDDEV_POP"), "var_pop"),
    **dict.fromkeys(("VAR_SAMP", "STDDEV_SAMP"), "var_samp"),
}
_FLOAT_DIGITS = 15
_WHOLE = ("UNBOUNDED", "PRECEDING", "UNBOUNDED", "FOLLOWING")


@dataclass(frozen=True)
class Aggregate(Site):
    """A call, with the `order` of its WITHIN GROUP or KEEP, and its `window`."""

    order: exp.Expr | None = None
    window: exp.Expr | None = None

    @property
    def is_distinct(self) -> bool:
        return isinstance(self.node.expressions[0], exp.Distinct)

    def arguments(self, least: int, most: int) -> list[Value]:
        nodes = self.node.expressions
        nodes = nodes[0].expressions if nodes and self.is_distinct else nodes
        if not least <= len(nodes) <= most:
            raise self.invalid(f"{self.name} does not take {len(nodes)} arguments")
        return [self.scope.value(each) for each in nodes]

    def over(self, **changes: exp.Expr | None) -> str:
        """Spell the window, if there is one, with other parts."""
        if not self.window:
            return ""
        changed = exp.Window()
        # Set so, the parts keep their parents, and with them their places in the source.
        changed.args = {**self.window.args, **changes}
        return f" {over(changed, self.scope)}"

    def called(self, name: str, *arguments: Value) -> Sql:
        if self.is_distinct and self.window:
            raise self.refuse(f"{self.name} with DISTINCT in a window", _GROUP_FIRST)
        return sql(f"{name}({'DISTINCT ' * self.is_distinct}{{}}){{}}", arguments, self.over())


def translated(site: Site) -> Value | None:
    """Translate a call with its clauses, unless it is one for the shared rules."""
    node, window, order = site.node, None, None
    if isinstance(node, exp.Window):
        node, window = node.this, node
    if isinstance(node, exp.WithinGroup):
        node, order = node.this, node.expression
    if isinstance(node, exp.IgnoreNulls):
        return _ignoring_nulls(Aggregate(node.this, site.scope, order, window))
    if not isinstance(node, exp.Anonymous) or not node.expressions:
        return None
    aggregate = Aggregate(node, site.scope, order, window)
    if node.args.get(FROM_LAST):
        raise aggregate.refuse("FROM LAST", "turn the order round")
    if isinstance(order, exp.First | exp.Last):
        return _kept(aggregate, order)
    if aggregate.name == "COUNT" and window and aggregate.is_distinct:
        return _distinct_count(aggregate)
    if order and aggregate.name not in ("LISTAGG", "PERCENTILE_CONT", "PERCENTILE_DISC"):
        raise aggregate.refuse(f"{aggregate.name} WITHIN GROUP")
    rule = _RULES.get(aggregate.name)
    return replace(rule(aggregate), nullable=True) if rule else None


def _operand(site: Aggregate) -> Value:
    return as_number(site, site.arguments(1, 1)[0])


def _sum(site: Aggregate) -> Value:
    value = _operand(site)
    result = value.written(site.called("sum", value))
    if value.held.is_float:
        return result
    held = types.BIGINT if value.held.kind in (Kind.SMALLINT, Kind.INT) else types.NUMERIC
    most = types.bound(value)
    type_ = types.number_type(most and most * 10**9, value.type.scale)
    return replace(result, type=replace(type_, is_inexact=types.known(value).is_inexact), held=held)


def _statistic(site: Aggregate) -> Value:
    """Oracle's VARIANCE of one row is 0, as that of a population is.

    PostgreSQL's `stddev` has only as many decimals as the variance, which may be none.
    """
    value, name = _operand(site), _STATISTICS[site.name]
    text = site.called(name, value)
    if name == "variance":
        text = call("COALESCE", [text, site.called("var_pop", value)])
    if site.name.startswith("STDDEV"):
        text = sql("sqrt({})", text)
    if value.held.is_float:
        return replace(value.written(text), held=types.DOUBLE)
    return replace(value.written(text), type=INEXACT, held=types.NUMERIC)


def _of_pairs(site: Aggregate) -> Value:
    pair = [as_number(site, each) for each in site.arguments(2, 2)]
    text = pair[0].written(site.called(site.name.lower(), *pair))
    return computed("{}::numeric", text, type=INEXACT, held=types.NUMERIC)


def _ratio(site: Aggregate) -> Value:
    if not site.window:
        raise site.invalid("RATIO_TO_REPORT needs OVER")
    value = _operand(site)
    share = conversions.as_numeric(site, value)
    total = site.called("sum", share if value.held.is_float else value)
    return types.number("{} / NULLIF({}, 0)", share, total, type=INEXACT)


def _percentile(site: Aggregate) -> Value:
    """MEDIAN too. PostgreSQL interpolates only floats."""
    if not site.order and site.name != "MEDIAN":
        raise site.invalid(f"{site.name} needs WITHIN GROUP")
    if site.window:
        return _median_in_window(site)
    value = given = site.arguments(1, 1)[0]
    fraction, keys = Sql("0.5"), [value.text]
    if site.order:
        fraction, keys = as_number(site, given), sort_keys(site.order, site.scope)
        value = site.scope.value(site.order.expressions[0].this)
    name = "percentile_disc" if site.name == "PERCENTILE_DISC" else "percentile_cont"
    result = value.written(sql(f"{name}({{}}) WITHIN GROUP (ORDER BY {{}})", fraction, keys[0]))
    if name == "percentile_disc":
        return result
    if family(value) is not Family.NUMBER:
        raise site.refuse(f"{site.name} of {family(value)}", "use PERCENTILE_DISC")
    if (value.type.precision or _FLOAT_DIGITS) >= _FLOAT_DIGITS:
        if fraction.text == "0.5" and not value.held.is_float:
            middle = "percentile_disc(0.5) WITHIN GROUP (ORDER BY {0}"
            value = conversions.as_numeric(site, value)
            return types.number(f"({middle})\n+ {middle} DESC)) * 0.5", value, type=INEXACT)
        site.assume(assumptions.QUOTIENT_DIGITS, value)
    return computed("{}::numeric", result, type=INEXACT, held=types.NUMERIC)


def _median_in_window(site: Aggregate) -> Value:
    """Average the middle two of the sorted values, after which come the NULLs."""
    key, given = site.node.expressions[0], site.arguments(1, 1)[0]
    if site.order:
        key = site.order.expressions[0].this
        if site.name != "PERCENTILE_CONT" or given.text != "0.5":
            raise site.refuse("a percentile in a window, other than the median,", _GROUP_FIRST)
    value = as_number(site, site.scope.value(key))
    window = site.over(order=_ordered(key, is_descending=False), spec=_rows(*_WHOLE))
    middle = "(array_agg({0}){1})[(count({0}){2} + {3}) / 2]"
    low, high = (value.written(sql(middle, value, window, site.over(), it)) for it in (1, 2))
    return types.number("({}::numeric\n+ {}) / 2", low, high, type=INEXACT)


def _ordered(key: exp.Expr, *, is_descending: bool) -> exp.Expr:
    ordered = exp.Ordered(this=key.copy(), desc=is_descending, nulls_first=is_descending)
    return exp.Order(expressions=[ordered])


def _listagg(site: Aggregate) -> Value:
    given, separator = (*site.arguments(1, 2), NULL)[:2]
    value, separator = as_text(site, given), as_text(site, separator)
    site.assume(assumptions.LONG_TEXT, value)
    between = string("") if separator.is_null else separator
    order = site.order
    if order and isinstance(order.expressions[0].this, exp.Null | exp.Literal):
        order = None if len(order.expressions) == 1 else order
    keys = f" ORDER BY {', '.join(sort_keys(order, site.scope))}" if order else ""
    if site.window and not site.is_distinct:
        window = site.over(order=order, spec=_rows(*_WHOLE))
        return types.text("string_agg({}, {}){}", value, between, window)
    if not site.is_distinct:
        return types.text("string_agg({}, {}{})", value, between, keys)
    if site.window or keys.removesuffix(" DESC") not in ("", f" ORDER BY {given}"):
        raise site.refuse("LISTAGG with DISTINCT, in a window or in another order,", _GROUP_FIRST)
    if value.text == given.text:
        return types.text("string_agg(DISTINCT {}, {}{})", value, between, keys)
    if not conversions.prints_alike(given) and family(given) is not Family.TEXT:
        raise site.refuse(f"LISTAGG with DISTINCT of {given.type.name.upper()}", _GROUP_FIRST)
    template = "array_to_string(array_agg(DISTINCT {}{}), {})"
    return types.never_empty(types.text(template, given, keys, between))


def _rows(start: str, start_side: str, end: str, end_side: str) -> exp.Expr:
    edges = {"start": start, "start_side": start_side, "end": end, "end_side": end_side}
    return exp.WindowSpec(kind="ROWS", **edges)


def _kept(site: Aggregate, end: exp.Expr) -> Value:
    """The MIN or MAX of the first rows is the first value, if it breaks their tie."""
    order, is_max = end.this.copy(), site.name == "MAX"
    for key in order.expressions if isinstance(end, exp.Last) else ():
        key.args.update({name: not key.args.get(name) for name in ("desc", "nulls_first")})
    if site.name not in ("MIN", "MAX"):
        return _of_first_rows(site, order)
    value, argument = site.arguments(1, 1)[0], site.node.expressions[0]
    order.append("expressions", exp.Ordered(this=argument.copy(), desc=is_max, nulls_first=False))
    if site.window:
        text = sql("first_value({}){}", value, site.over(order=order))
    else:
        keys = ", ".join(sort_keys(order, site.scope))
        text = sql("(array_agg({} ORDER BY {}))[1]", _settled(value), keys)
    return replace(value.written(text), nullable=True)


def _of_first_rows(site: Aggregate, order: exp.Expr) -> Value:
    """Group a group's rows again, by the keys, and take the first of those groups."""
    keys = {f"key_{number}": it for number, it in enumerate(order.expressions, 1)}
    nodes, argument = {name: it.this for name, it in keys.items()}, site.node.expressions[0]
    if not isinstance(argument, exp.Star | exp.Literal):
        nodes["value"] = argument
    # An aggregate that reads no column would belong to the subquery.
    if site.window or site.is_distinct or not all(it.find(exp.Column) for it in nodes.values()):
        raise site.refuse(f"this {site.name} with KEEP", "rank the rows in a subquery")
    values = {name: site.scope.value(node) for name, node in nodes.items()}
    if "value" in values:
        argument = embedded(values["value"].written(Sql("value")))
    result = site.scope.value(exp.Anonymous(this=site.name, expressions=[argument.copy()]))
    arrays = call("unnest", [sql("array_agg({})", each) for each in values.values()])
    sort = (name + direction(key, values[name]) for name, key in keys.items())
    clauses = (
        f"SELECT {result}\nFROM {arrays} AS kept ({', '.join(values)})",
        f"GROUP BY {', '.join(keys)}\nORDER BY {', '.join(sort)}\nLIMIT 1",
    )
    result = result.written(Sql(enclosed("\n".join(clauses))))
    return result.wrapped("COALESCE({}, 0)") if site.name == "COUNT" else result


def _settled(value: Value) -> Value:
    """An array's type cannot be told from a bare string."""
    return value.wrapped("{}::text") if isinstance(value.constant, str) or value.is_null else value


def _distinct_count(site: Aggregate) -> Value:
    """The ranks from either end add up to one more than the number of values, NULL among them."""
    value, key = site.arguments(1, 1)[0], site.node.expressions[0].expressions[0]
    ranks = [site.over(order=_ordered(key, is_descending=it)) for it in (False, True)]
    text = sql("dense_rank(){}\n+ dense_rank(){} - 1", *ranks)
    if value.nullable:
        text = sql("{}\n- max(CASE WHEN {} IS NULL THEN 1 ELSE 0 END){}", text, value, site.over())
    return replace(value.written(text), type=types.COUNT, held=types.BIGINT, nullable=False)


def _ignoring_nulls(site: Aggregate) -> Value:
    """Take a value by its place among those in the frame that are not NULL."""
    name = site.name
    if name not in ("FIRST_VALUE", "LAST_VALUE", "NTH_VALUE", "LAG", "LEAD") or not site.window:
        raise site.invalid(f"{name} takes no IGNORE NULLS here")
    value, *rest = site.arguments(1, 3)
    nth = conversions.as_integer(site, rest[0]) if rest else Sql("1")
    if rest and not types.is_at_least(rest[0], 1):
        raise site.refuse("IGNORE NULLS with an offset that is computed, or 0")
    window = site.over()
    if name in ("LAG", "LEAD"):
        before = _rows("UNBOUNDED", "PRECEDING", "1", "PRECEDING")
        after = _rows("1", "FOLLOWING", "UNBOUNDED", "FOLLOWING")
        window = site.over(spec=before if name == "LAG" else after)
    if name in ("LAST_VALUE", "LAG") or site.node.args.get(FROM_LAST):
        template = "count({}){}" if nth.text == "1" else "count({}){} - {} + 1"
        nth = sql(template, value, window, nth)
    template = "(array_agg({0}) FILTER (WHERE {0} IS NOT NULL){1})[{2}]"
    result = replace(value.written(sql(template, _settled(value), window, nth)), nullable=True)
    return nvl(site, result, rest[1]) if rest[1:] else result


_OF_PAIRS = "CORR COVAR_POP COVAR_SAMP REGR_SLOPE REGR_INTERCEPT REGR_R2 REGR_AVGX REGR_AVGY"
_RULES: dict[str, Callable[[Aggregate], Value]] = {
    "SUM": _sum,
    "LISTAGG": _listagg,
    "RATIO_TO_REPORT": _ratio,
    **dict.fromkeys(_STATISTICS, _statistic),
    **dict.fromkeys(_OF_PAIRS.split(), _of_pairs),
    **dict.fromkeys(("MEDIAN", "PERCENTILE_CONT", "PERCENTILE_DISC"), _percentile),
}
