"""Gives the values in `case.toml` or on the command line to the parameters of a query."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlparity._core.errors import Location, SqlParityError, SuiteError, UsageError
from sqlparity._core.scripts import Parameter
from sqlparity._core.types import Kind, Value
from sqlparity._suite.folders import CASE_FILE
from sqlparity._suite.model import Case, ParameterSet
from sqlparity._suite.names import unknown
from sqlparity._suite.typed_text.parsing import convert, shown

# TOML has no null, and "NULL" is a fair value for text.
TOML_NULL = {"null": True}


def parameter_sets(
    case: Case, query_name: str, parameters: Sequence[Parameter]
) -> list[dict[str, Value]]:
    """Return the values that the query runs with in this case, in the order written.

    Sets that come out the same are run once, unless an expected file goes by their numbers.
    """
    names = {parameter.name for parameter in parameters}
    nothing = ParameterSet({}, Location(str(case.folder / CASE_FILE)) if case.folder else None)
    sets = []
    for given in case.params_of(query_name) or (nothing,):
        if query_name not in case.params_for:
            given = replace(given, values={n: v for n, v in given.values.items() if n in names})
        sets.append(resolve(parameters, given))
    distinct = list({repr(values): values for values in sets}.values())
    if len(distinct) < len(sets) and any(number for number, _ in case.expected_files(query_name)):
        return sets
    return distinct


def check_names(case: Case, declared: Collection[str]) -> None:
    """Refuse a parameter of the case that is not among those that its queries declare."""
    for sets in (case.params, *case.params_for.values()):
        for given in sets:
            _check_declared(given, declared)


def resolve(parameters: Sequence[Parameter], given: ParameterSet) -> dict[str, Value]:
    """Return a typed value for every parameter, from `given` or else from its default."""
    by_name = {parameter.name: parameter for parameter in parameters}
    _check_declared(given, by_name)
    values = {}
    for parameter in parameters:
        origin = parameter
        while origin.name not in given.values and origin.default_from:
            origin = by_name[origin.default_from]
        value = _own_value(origin, given)
        values[parameter.name] = value if origin is parameter else _typed(value, parameter, given)
    return values


def _own_value(parameter: Parameter, given: ParameterSet) -> Value:
    if parameter.name in given.values:
        value = given.values[parameter.name]
        is_null = value == TOML_NULL or (value == "NULL" and not parameter.type.is_text)
        return None if is_null else _typed(value, parameter, given)
    if not parameter.required:
        return parameter.default
    typed = "" if parameter.type.kind is Kind.UNKNOWN else f" ({parameter.type})"
    message = f"parameter '{parameter.name}'{typed} has no value"
    if given.location:
        raise SuiteError(f"{message}; {parameter.location} requires one", given.location)
    default = "" if parameter.is_inferred else " a default, or"
    advice = f"give it{default} a value with --param or in {CASE_FILE}"
    raise UsageError(f"{message}; {advice}", parameter.location)


def _typed(value: object, parameter: Parameter, given: ParameterSet) -> Value:
    try:
        return convert(value, parameter.type)
    except ValueError as error:
        raise _error(f"parameter '{parameter.name}': {shown(value)} {error}", given) from None


def _check_declared(given: ParameterSet, declared: Collection[str]) -> None:
    for name in given.values:
        if name not in declared:
            raise _error(unknown("parameter", name, declared), given)


def _error(message: str, given: ParameterSet) -> SqlParityError:
    return SuiteError(message, given.location) if given.location else UsageError(message)
