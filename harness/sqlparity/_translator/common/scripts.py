"""From a script's calls to trees, and from translated statements to a file."""

from collections.abc import Iterator, Sequence

from sqlparity._compiler.api import source_header
from sqlparity._core.errors import EngineError, InvalidSqlError, NotModelledError
from sqlparity._core.scripts import Parameter, Statement
from sqlparity._core.types import Kind
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import Call
from sqlparity._translator.common.context import Context
from sqlparity._translator.results import Translation


def parsed(call: Call, context: Context) -> Iterator[tree.Statement]:
    """Yield a call's statements, each as the context's own. What cannot be read is refused."""
    dialect, context.location = context.dialect, call.location
    try:
        parser = dialect.parser(call.source, context.settings.version_of(dialect.target))
        for statement in parser.statements():
            context.location = statement.place
            yield statement
    except NotModelledError as error:
        place = error.location or call.location
        raise context.refuse(place, f"{error.message} is not translated") from None
    except RecursionError:
        raise context.too_deep(call.location) from None
    except EngineError as error:
        raise InvalidSqlError(error.coded_message, error.location or call.location) from None


def translation(
    statements: Sequence[Statement],
    context: Context,
    parameters: Sequence[Parameter] = (),
    footer: str = "",
) -> Translation:
    """Make a file of statements, under a header that names what the context has assumed."""
    assumptions = tuple(context.assumptions.values())
    typed = [each for each in parameters if each.type.kind is not Kind.UNKNOWN]
    header = source_header(assumptions, typed)
    parts = [header, *(f"{each.text};" for each in statements), footer.strip()]
    return Translation("\n\n".join(filter(None, parts)) + "\n", tuple(statements), assumptions)
