"""Oracle as a source."""

from sqlparity._core.targets import Target
from sqlparity._syntax.oracle.parser import Parser
from sqlparity._translator.common.dialect import Dialect
from sqlparity._translator.common.scopes import Rules
from sqlparity._translator.oracle.clauses.rules import Clauses
from sqlparity._translator.oracle.values.rules import Values

DIALECT = Dialect(
    Target.ORACLE,
    Parser,
    folds_names=True,
    one_row_table="DUAL",
    sorts_by_aliases=True,
)
RULES = Rules(Values(), Clauses())
