"""What a statement is about, as far as its tree tells without the catalog."""

from sqlglot import exp

from sqlparity._simulator.tsql.objects import key_in
from sqlparity._syntax import statements as syntax
from sqlparity._syntax.queries.walks import nodes_of
from sqlparity._syntax.statements import Name, Statement
from sqlparity._syntax.tsql import statements as own
from sqlparity._syntax.tsql.routines import CreateFunction, CreateTrigger

ROUTINES = (own.CreateProcedure, CreateFunction, CreateTrigger)
DEFINITIONS = (
    *(syntax.CreateTable, syntax.CreateIndex, syntax.CreateView, syntax.Alter, syntax.Drop),
    *(syntax.Truncate, own.CreateProcedure),
)


def only_declares(statement: Statement) -> bool:
    """Tell whether a statement does nothing when it is reached."""
    if isinstance(statement, syntax.Declare):
        return all(isinstance(v, syntax.Variable) and not v.value for v in statement.variables)
    return isinstance(statement, own.DeclareTable)


def is_logged(statement: Statement) -> bool:
    """Tell whether a statement changes anything but variables."""
    if not isinstance(statement, syntax.QueryOrWrite):
        return isinstance(statement, DEFINITIONS)
    node = statement.body.read()
    if isinstance(node, exp.Insert | exp.Update | exp.Delete | exp.Merge):
        return not changed_variable(node)
    return bool(nodes_of(node, exp.Into))


def changed_variable(write: exp.Expr) -> str:
    """Return the name of the table variable that a write changes, if it changes one."""
    target = write.this.this if isinstance(write.this, exp.Schema) else write.this
    clauses = ("with_",) if isinstance(write, exp.Insert) else ("with_", "from_", "using")
    parts = filter(None, map(write.args.get, clauses))
    items = (item for part in parts for item in part.find_all(exp.Table, exp.Subquery, exp.CTE))
    aliased = {item.alias.lower(): item for item in reversed(list(items))}
    # A CTE or a derived table stands for the first table that it reads.
    while isinstance(target.this, exp.Identifier) and target.name.lower() in aliased:
        target = aliased.pop(target.name.lower()).find(exp.Table) or target
    return f"@{target.name.lower()}" if isinstance(target.this, exp.Parameter) else ""


def parameters_named_by(statement: Statement) -> list[Name] | None:
    """Return the names of a call's arguments, which are not its own variables."""
    call = (
        statement.call
        if isinstance(statement, own.InsertExecute | own.ShapedExecute)
        else statement
    )
    if isinstance(call, own.Execute):
        return [argument.name for argument in call.arguments if argument.name]
    return [] if isinstance(call, own.ExecuteText) else None


def table_created_by(statement: Statement) -> str:
    """Return the name of the table that a statement creates, if it does, without its schema."""
    if isinstance(statement, syntax.QueryOrWrite) and statement.verb in ("SELECT", "WITH", "("):
        into = nodes_of(statement.body.read(), exp.Into)
        return into[0].this.name if into else ""
    return statement.name.text if isinstance(statement, syntax.CreateTable) else ""


def temporary_created_by(statement: Statement) -> str:
    """Return the key of the local temporary table that a statement creates, if it does."""
    name = table_created_by(statement)
    return key_in("", name) if name.startswith("#") and not name.startswith("##") else ""
