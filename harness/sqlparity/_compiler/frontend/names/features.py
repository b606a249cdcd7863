"""Goes over a tree before it is bound, for what can run nowhere or only on PostgreSQL."""

from sqlglot import exp

from sqlparity._compiler.frontend.names.scopes import Binder
from sqlparity._compiler.frontend.parsing.allowed import FUNCTIONS, postgres_only_feature
from sqlparity._compiler.frontend.types.calls import call_name
from sqlparity._compiler.places import refusal
from sqlparity._core.errors import did_you_mean
from sqlparity._syntax.queries.walks import all_nodes
from sqlparity._syntax.tokens import words

# Harmless in a database of our own. A scratch schema shares its database with other sessions.
_OF_THE_DATABASE = words(
    "pg_notify pg_advisory_xact_lock pg_advisory_xact_lock_shared pg_try_advisory_xact_lock"
    " pg_try_advisory_xact_lock_shared current_schema"
)
_OF_THE_SERVER = words("version")
_HAVE_IT_APPLIED = "PostgreSQL makes one for a schema in a numbered file, such as 001_schema.sql"
_KNOWN = (
    "a query may call the schema's own, and those of PostgreSQL and of installed extensions that"
    " are known to touch only their arguments"
)


def note_features(tree: exp.Expr, binder: Binder) -> None:
    """Refuse unknown functions, and note what only PostgreSQL has."""
    own = binder.catalog.functions
    for node in all_nodes(tree):
        if isinstance(node, exp.Anonymous) and node.name not in FUNCTIONS and node.name not in own:
            _note_call(node, node.name, binder)
        elif isinstance(node, exp.CurrentSchema):
            _note_call(node, "current_schema", binder)
        elif isinstance(node, exp.Kwarg) and call_name(node.parent) in own:
            continue
        elif feature := postgres_only_feature(node):
            binder.postgres_only(node, feature)


def _note_call(node: exp.Expr, name: str, binder: Binder) -> None:
    """Leave to PostgreSQL a call that we do not model, if it stays in the scratch space."""
    extras = binder.catalog.extras
    installed = extras.functions if extras else ()
    if name in _OF_THE_DATABASE and not extras:
        raise refusal(node, f"{name}() needs a scratch database of its own", _HAVE_IT_APPLIED)
    if name.startswith(("pg_advisory_", "pg_try_advisory_")) and name not in _OF_THE_DATABASE:
        reason = f"{name}() is for a lock that outlasts the query"
        raise refusal(node, reason, "use pg_advisory_xact_lock() or pg_try_advisory_xact_lock()")
    if name not in (*_OF_THE_DATABASE, *_OF_THE_SERVER) and name not in installed:
        hint = did_you_mean(name, [*FUNCTIONS, *binder.catalog.functions, *installed])
        reason = f"the function {name}() is not one that sqlparity knows"
        raise refusal(node, reason, _KNOWN + hint)
    binder.postgres_only(node, f"{name}()")
