"""A query as a `Script` that lists all of its parameters, declared or not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from sqlparity._core.errors import InvalidSqlError, Location, SuiteError, did_you_mean
from sqlparity._core.scripts import (
    Parameter,
    Script,
    Statement,
    map_statements,
    placeholder,
    statements_of,
)
from sqlparity._core.targets import SOURCE, Target
from sqlparity._core.types import Kind, SqlType
from sqlparity._suite.model import Query, Section
from sqlparity._suite.scripts.named import is_aiosql, is_sqlc
from sqlparity._suite.scripts.placeholders import (
    Convention,
    Edit,
    Finder,
    Style,
    Use,
    edited,
)
from sqlparity._suite.scripts.reading import MAX_PARAMETERS, parse_script, read_script, read_sql

_NUMBERING = {Style.DOLLAR: "$1", Style.QUESTION_MARK: "?", Style.PERCENT: "%s"}


def query_text(query: Query) -> str:
    """Return a query as its author wrote it."""
    section = query.section
    return f"{section.heading}\n{section.text}" if section else read_sql(query.path)


def read_query(query: Query) -> Script:
    """Read a topic's query, once. A parameter that it does not declare has no type yet."""
    if not query.scripts:
        query.scripts.append(_read(query))
    return query.scripts[0]


def _read(query: Query) -> Script:
    if section := query.section:
        script, convention = parse_section(section, query.path), _convention(section)
    else:
        script, convention = read_script(query.path), Convention.PLAIN
    return replace(_with_parameters(script, convention), topic=query.topic, name=query.name)


def parse_query(text: str, path: str) -> Script:
    """Read the text of a query that is in no file."""
    return _with_parameters(parse_script(text, path), Convention.PLAIN)


def parse_section(section: Section, path: Path, dialect: Target = SOURCE) -> Script:
    """Read one query of a file of named queries, with its placeholders as they are written."""
    script = parse_script(section.text, str(path), dialect, first_line=section.line + 1)
    if not script.steps:
        place = Location(str(path), section.line)
        raise SuiteError(f"no statement follows the name '{section.name}'", place)
    return script


def _convention(section: Section) -> Convention:
    if is_sqlc(section):
        return Convention.SQLC
    return Convention.AIOSQL if is_aiosql(section) else Convention.NAMED


def _with_parameters(script: Script, convention: Convention) -> Script:
    declared = {parameter.name: parameter for parameter in script.parameters}
    finders = [Finder(statement, convention, declared) for statement in statements_of(script.steps)]
    _check_numbering(finders)
    is_percent = any(use.style is Style.PERCENT for each in finders for use in each.uses)
    parameters, numbers = _Parameters(script.parameters), count(1)

    def respelt(finder: Finder) -> Statement:
        edits = [*finder.edits, *(finder.doubled_percent_signs() if is_percent else ())]
        for use in finder.uses:
            name = parameters.add(use.name or str(next(numbers)), use, finder.statement)
            edits.append(Edit(use.start, use.end, use.form.format(placeholder(name))))
        return edited(finder.statement, edits)

    statements = iter(list(map(respelt, finders)))
    steps = map_statements(script.steps, lambda _: next(statements))
    return replace(script, steps=steps, parameters=tuple(parameters.listed()))


def _check_numbering(finders: Sequence[Finder]) -> None:
    first = None
    for finder in finders:
        for use in (use for use in finder.uses if use.name is None or use.name.isdigit()):
            if (first := first or use.style) is not use.style:
                raise SuiteError(
                    f"this query has both {_NUMBERING[first]} and {_NUMBERING[use.style]}, so the "
                    "numbers of its parameters are unclear; keep to one style",
                    finder.statement.source.locate(use.start),
                )


class _Parameters:
    """A query's parameters. Engines bind them without regard to case."""

    def __init__(self, declared: Sequence[Parameter]) -> None:
        self._found = {parameter.name.lower(): parameter for parameter in declared}
        self._unused = {parameter.name for parameter in declared}

    def add(self, name: str, use: Use, statement: Statement) -> str:
        """Note a use of a parameter, and return the parameter's own name."""
        known = self._found.get(name.lower())
        if known and known.name == name and not use.is_meant_for_null:
            self._unused.discard(name)
            return name
        place = statement.source.locate(use.start)
        if known is None:
            if len(self._found) == MAX_PARAMETERS:
                raise SuiteError(f"more parameters than the limit of {MAX_PARAMETERS}", place)
            known = Parameter(name, SqlType(Kind.UNKNOWN), place, is_inferred=True)
        elif known.name != name and use.style is not Style.SQLC:
            raise SuiteError(f"parameter '{name}' differs only in case from '{known.name}'", place)
        if use.is_meant_for_null:
            known = replace(known, required=False, is_meant_for_null=True)
        self._found[name.lower()] = known
        self._unused.discard(known.name)
        return known.name

    def listed(self) -> Iterator[Parameter]:
        """Yield the positional ones by their numbers, and then the others as they came."""
        for parameter in sorted(self._found.values(), key=_position):
            name, is_positional = parameter.name, parameter.name.isdigit()
            hint = "" if is_positional else did_you_mean(name, self._unused)
            if parameter.is_inferred and hint:
                raise InvalidSqlError(
                    f"parameter ':{name}' is not declared{hint}", parameter.location
                )
            # `-- param 1 date of birth` is prose in a query that has no `$1`.
            if not (is_positional and name in self._unused):
                yield parameter


def _position(parameter: Parameter) -> tuple[bool, int, str]:
    name = parameter.name
    return (False, len(name), name) if name.isdigit() else (True, 0, "")
