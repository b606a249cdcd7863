"""What the routines of all targets have in common: the header, the parameters and the loops."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import ClassVar

from sqlparity._compiler.analysis.scripts import analyse
from sqlparity._compiler.catalog import Catalog
from sqlparity._compiler.emission import port_script
from sqlparity._compiler.facts import Facts, facts, narrowed
from sqlparity._compiler.identifiers import Names
from sqlparity._compiler.ported import Ported, Sql
from sqlparity._compiler.printing.lexical import between_comments, indented
from sqlparity._compiler.printing.scripts import script_text
from sqlparity._compiler.routines import forms
from sqlparity._compiler.routines.forms import Form
from sqlparity._compiler.routines.naming import naming_new_tables, plain_name
from sqlparity._compiler.target import TargetDef
from sqlparity._compiler.trees import outputs
from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import Location, RefusalError
from sqlparity._core.scripts import (
    Parameter,
    Repeat,
    Script,
    Statement,
    Step,
    placeholder,
    statements_of,
)
from sqlparity._core.types import Kind, SqlType, Value


class RoutineWriter(ABC):
    """Writes one routine. Its methods return finished statements of the target's language."""

    assignment: ClassVar[str] = "{} := {};"
    before_default: ClassVar[str] = "DEFAULT"

    def __init__(self, script: Script, catalog: Catalog, name: str, target: TargetDef) -> None:
        self.name = name
        self.catalog = catalog
        self.dialect = target.dialect
        self.spelling = target.dialect.spelling
        # PostgreSQL wants the parameters that have defaults last.
        self.parameters = sorted(script.parameters, key=lambda each: not each.required)
        self.objects = Names(parameter.name for parameter in script.parameters)
        self.analysis = analyse(script, naming_new_tables(catalog, self.working_name))
        forms.check_callable(self.analysis)
        self.compiled = port_script(self.analysis, target)
        self.ported = list(map(_ported, statements_of(self.compiled.steps)))
        self.counters: list[str] = []

    def routine(self) -> Compiled:
        """Return the script that installs the routine, and steps that go on to call it."""
        installing = self.install()
        binds = {parameter.name: self.bind(parameter) for parameter in self.parameters}
        examples = (self.call(f"<{name}>" for name in binds), *self.remarks())
        lines = [f"The {self.form} {self.name}. Install its tables first, then call it:"]
        header = "\n".join(f"-- {line}" for line in "\n".join([*lines, *examples]).splitlines())
        assumed = script_text((), self.dialect, self.compiled.assumptions, (), {})
        script = "\n\n".join(self.spelling.terminated(sql.text, sql.kind) for sql in installing)
        place = Location(self.analysis.script.path, 1)
        texts = [*(sql.text for sql in installing), self.call(binds.values())]
        steps = tuple(Statement(text, place) for text in texts)
        return replace(self.compiled, steps=steps, text=f"{header}\n{assumed.lstrip()}\n{script}")

    @abstractmethod
    def install(self) -> list[Sql]:
        """Return the statements that replace any earlier routine of this name."""

    @abstractmethod
    def call(self, arguments: Iterable[str]) -> str:
        """Return a statement that calls the routine and gives its rows in order."""

    @abstractmethod
    def constant(self, value: Value, place: Location) -> str:
        """Spell a parameter's default, which is not NULL."""

    @abstractmethod
    def names_in(self, statement: Ported) -> Iterable[str]:
        """List the names that a statement uses."""

    @abstractmethod
    def code(self, statement: Ported, renames: Mapping[str, str]) -> str:
        """Spell a statement, without its heading, with the routine's names for binds and tables."""

    @abstractmethod
    def answer(self, statement: Ported) -> str:
        """Keep the rows of the last query, under its comments."""

    @abstractmethod
    def loop(self, condition: str, body: Iterable[str]) -> str:
        """Repeat statements while a condition holds."""

    @abstractmethod
    def leave_unless(self, condition: Ported) -> str:
        """Leave the innermost loop if a query has no row."""

    @abstractmethod
    def fail_if(self, condition: str, message: str) -> str:
        """Raise an error."""

    def remarks(self) -> list[str]:
        """Return what else a caller must know."""
        return [
            f"If <{each.name}> is NULL or left out, it is <{each.default_from}>."
            for each in self.parameters
            if each.default_from
        ]

    def working_name(self, table: str) -> str:
        """Choose the name under which a table that the script creates is stored."""
        return self.objects.fresh(table)

    def statement(self, statement: Ported, code: str) -> str:
        """Run a statement other than the last query; return nothing if there is no need."""
        return f"{code};"

    @cached_property
    def form(self) -> Form:
        return forms.function_form(self.analysis)

    @cached_property
    def columns(self) -> dict[str, Facts]:
        """The answer's columns, under names that differ by more than case."""
        last, shape = self.analysis.statements[-1].query, self.analysis.shape
        if last is None or shape is None:
            return {}
        names = Names()
        return {
            names.fresh(column.name.replace("?column?", "value")): facts(output)
            for column, output in zip(shape.columns, outputs(last.tree), strict=True)
        }

    @cached_property
    def variables(self) -> Names:
        """Names that a variable must not have, since a column of that name would win."""
        used = (name for statement in self.ported for name in self.names_in(statement))
        stored = (name for table in self.analysis.tables.values() for name in table.by_name)
        return Names([*used, *self.columns, *stored])

    @cached_property
    def values(self) -> dict[str, str]:
        """The variable that holds each parameter's value, in its declared type."""
        return {each.name: self.variable(each.name) for each in self.parameters}

    @cached_property
    def arguments(self) -> dict[str, str]:
        """The name under which a caller passes each parameter."""
        names = Names(self.columns)
        return {each.name: names.fresh(f"p_{plain_name(each.name)}") for each in self.parameters}

    def variable(self, stem: str) -> str:
        """Take a new name for a variable."""
        return self.variables.fresh(f"v_{plain_name(stem)}")

    def bind(self, parameter: Parameter) -> str:
        """Spell a parameter as the script does."""
        name = parameter.name
        return placeholder(self.compiled.bind_names.get(name, name), self.spelling.bind_sign)

    def signature(self) -> str:
        """List the parameters. One that defaults to another is NULL until the call starts."""
        listed = []
        for each in self.parameters:
            words = [self.arguments[each.name], self.parameter_type(each)]
            if not each.required:
                is_null = each.default_from or each.default is None
                default = "NULL" if is_null else self.constant(each.default, each.location)
                words += [self.before_default, default]
            listed.append(" ".join(words))
        return ", ".join(listed)

    def parameter_type(self, parameter: Parameter) -> str:
        """Spell the type in which a caller passes a parameter."""
        return self.spelt(parameter.type, parameter.location)

    def given(self, parameter: Parameter) -> str:
        """Spell the value that a parameter starts with, following `= :other` to its end."""
        by_name = {each.name: each for each in self.parameters}
        chain = [parameter.name]
        while (other := by_name[chain[-1]].default_from) and other not in chain:
            chain.append(other)
        listed = ", ".join(self.arguments[name] for name in chain)
        return f"COALESCE({listed})" if parameter.default_from else listed

    def parameter_variables(self) -> list[str]:
        """Declare `values`. A variable keeps to the size of its type, and a parameter does not."""
        held = {p.name: narrowed(p.type, p.type.labels) for p in self.parameters}
        return [
            f"{self.values[p.name]} {self.spelt(held[p.name], p.location)} := {self.given(p)};"
            for p in self.parameters
        ]

    def spelt(self, source: SqlType, place: Location | None = None) -> str:
        """Spell the type of a parameter or, by default, of a column of the answer."""
        spelling = None if source.kind is Kind.UNKNOWN else self.dialect.column_type(source)
        if spelling is None:
            raise RefusalError(
                f"a routine on {self.dialect.product} cannot take or return"
                f" the type {source}; use another, such as text",
                place or self.analysis.statements[-1].source.location,
            )
        return spelling

    def block(self, parts: Iterable[str], separator: str = "\n") -> str:
        """Indent statements, leaving out those that are empty."""
        return indented(separator.join(filter(None, parts)), self.dialect)

    def body(self) -> list[str]:
        """Translate the script's steps, adding to `counters` the variables that its loops need."""
        steps = self.compiled.steps
        if not self.columns:
            return list(self._steps(steps))
        return [*self._steps(steps[:-1]), self.answer(self.ported[-1])]

    @cached_property
    def renames(self) -> dict[str, str]:
        """What the routine has for the script's binds and tables, by their lower-case spelling."""
        return {self.bind(p).lower(): self.values[p.name] for p in self.parameters}

    def parts(self, statement: Ported) -> tuple[str, str]:
        """Return the comments above a statement, and its code."""
        above, code, _ = between_comments(self.code(statement, self.renames), self.dialect)
        return statement.heading + above, code

    def _steps(self, steps: Iterable[Step]) -> Iterator[str]:
        for step in steps:
            if isinstance(step, Repeat):
                yield self._repeat(step)
                continue
            heading, code = self.parts(_ported(step))
            if text := self.statement(_ported(step), code):
                yield heading + text

    def _repeat(self, loop: Repeat) -> str:
        rounds = self.variable("rounds")
        self.counters.append(rounds)
        which = f"the loop at {PurePath(loop.location.path).name}:{loop.location.line}"
        before = [self.assignment.format(rounds, 0)]
        opening = [self.assignment.format(rounds, f"{rounds} + 1")]
        if loop.condition:
            condition = "1 = 1"
            message = f"{which} is still going at its max of {loop.cap}"
            opening.append(self.leave_unless(_ported(loop.condition)))
            opening.append(self.fail_if(f"{rounds} > {loop.cap}", message))
        else:
            times = self.values[loop.times] if isinstance(loop.times, str) else loop.times
            condition = f"{rounds} < {times}"
            if not isinstance(times, int) or times > loop.cap:
                is_bad = f"{times} IS NULL OR {times} NOT BETWEEN 0 AND {loop.cap}"
                before.append(self.fail_if(is_bad, f"{which} takes 0 to {loop.cap} rounds"))
        body = ["\n".join(opening), *self._steps(loop.body)]
        return "\n".join([*before, self.loop(condition, body)])


def own_variable(stem: str) -> cached_property[str]:
    """Declare a writer's variable, which takes its name when it is first used."""
    return cached_property(lambda writer: writer.variable(stem))


def _ported(statement: Statement) -> Ported:
    assert isinstance(statement, Ported)
    return statement
