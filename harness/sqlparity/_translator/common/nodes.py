"""Questions about the source's trees that need no scope."""

from collections.abc import Iterator

from sqlglot import exp

from sqlparity._syntax.tokens import words

# Those of both dialects, translated or not.
_AGGREGATES = words("""
    ANY_VALUE APPROX_COUNT_DISTINCT AVG BIT_AND_AGG BIT_OR_AGG BIT_XOR_AGG CHECKSUM_AGG CORR COUNT
    COUNT_BIG COVAR_POP COVAR_SAMP JSON_ARRAYAGG JSON_OBJECTAGG LISTAGG MAX MEDIAN MIN REGR_AVGX
    REGR_AVGY REGR_COUNT REGR_INTERCEPT REGR_R2 REGR_SLOPE REGR_SXX REGR_SXY REGR_SYY STATS_MODE
    STDDEV STDDEV_POP STDDEV_SAMP STDEV STDEVP STRING_AGG SUM VAR VARIANCE VARP VAR_POP VAR_SAMP
""")


def bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def operands(node: exp.Expr, kind: type[exp.Expr]) -> Iterator[exp.Expr]:
    """Yield the operands of a chain of one operator, however long."""
    waiting = [node]
    while waiting:
        if type(node := bare(waiting.pop())) is kind:
            waiting += [node.expression, node.this]
        else:
            yield node


def is_aggregate(node: exp.Expr) -> bool:
    """The function of a window is none, and WITHIN GROUP stands for its own."""
    if isinstance(node.parent, exp.Window | exp.WithinGroup) and node.arg_key == "this":
        return False
    is_call = isinstance(node, exp.Anonymous) and node.name.upper() in _AGGREGATES
    return is_call or isinstance(node, exp.WithinGroup)
