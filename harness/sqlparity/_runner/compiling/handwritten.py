"""Prepares a `NAME.TARGET.sql` file, which goes to its target untranslated."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from sqlparity._core.compiled import Compiled
from sqlparity._core.errors import Location, SuiteError
from sqlparity._core.scripts import (
    Repeat,
    Script,
    Statement,
    Step,
    map_statements,
    placeholder,
    statements_of,
)
from sqlparity._core.targets import SOURCE, Target
from sqlparity._engines.confinement import check_confined, searches_only
from sqlparity._engines.registry import SERVERS
from sqlparity._runner.compiling.programs import SchemaProgram
from sqlparity._suite.scripts.named import sections_of
from sqlparity._suite.scripts.placeholders import Edit, edited
from sqlparity._suite.scripts.queries import parse_section
from sqlparity._suite.scripts.reading import parse_script, read_sql
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.tokens import TokenKind

_WRITING_WORDS = frozenset(
    {"insert", "update", "delete", "merge", "into", "create", "alter", "drop", "truncate"}
    | {"exec", "execute", "begin", "nextval", "setval", "next"}
)
_PLACEHOLDER = re.compile(r":[^\W\d][\w#$]*|[:$@][0-9]+\b")


def read_handwritten(
    path: Path, target: Target, source: Script, schema: SchemaProgram, may_set_path: bool = False
) -> Compiled:
    """Read the port of `source` in a file. Parameters are `:name` or `:1` on every target.

    It `may_set_path` to the schemas of its own database only if the caller puts that path back.
    """
    text = read_sql(path)
    if section := next((s for s in sections_of(text, target) if s.name == source.name), None):
        script, text = parse_section(section, path, target), section.text
    else:
        script = parse_script(text, str(path), target)
    if not script.steps:
        raise SuiteError("this file holds no statement", Location(str(path), 1))
    names = [parameter.name for parameter in source.parameters]
    bind_names = {name: _bind_name(name, target) for name in names}
    # A port that `transpile` wrote has the bound name where the target reserves the source's.
    in_source = {bound: name for name, bound in bind_names.items()} | {n: n for n in names}
    for parameter in script.parameters:
        if parameter.name not in in_source and not parameter.name.isdigit():
            problem = f"parameter '{parameter.name}' must be declared in {source.path} too"
            raise SuiteError(problem, parameter.location)
    # Only a schema that PostgreSQL applies has a whole database to itself.
    schemas = {"public", *schema.catalog.schemas} if schema.is_applied and target is SOURCE else ()
    for statement in statements_of(script.steps):
        if not (may_set_path and searches_only(statement, schemas)):
            check_confined(statement, target, names, schemas)
    steps = map_statements(script.steps, lambda statement: _bound(statement, target, bind_names))
    return Compiled(target, _counted(steps, in_source), text, bind_names)


def as_bound(port: Compiled) -> Compiled:
    """Respell the parameters in a hand-written port's text as they are in its steps."""
    whole = Statement(port.text, port.steps[0].location)
    return replace(port, text=_bound(whole, port.target, port.bind_names).text)


def may_write(compiled: Compiled) -> bool:
    """Say whether the case's tables must be loaded afresh after this script."""
    for statement in statements_of(compiled.steps):
        found = tokens(statement.text, compiled.target)
        words = [token.text.lower() for token in found if token.kind is TokenKind.WORD]
        if words[:1] not in (["select"], ["with"]) or _WRITING_WORDS.intersection(words):
            return True
    return False


def _counted(steps: tuple[Step, ...], in_source: Mapping[str, str]) -> tuple[Step, ...]:
    """Make each loop count by the source's name for its parameter."""
    return tuple(
        replace(
            step,
            times=in_source[step.times] if isinstance(step.times, str) else step.times,
            body=_counted(step.body, in_source),
        )
        if isinstance(step, Repeat)
        else step
        for step in steps
    )


def _bind_name(name: str, target: Target) -> str:
    # A positional parameter has the name that a compiled port gives it.
    is_renamed = name.isdigit() and target is not SOURCE
    return f"p_{name}" if is_renamed else SERVERS[target].bind_prefix + name


def _bound(statement: Statement, target: Target, bind_names: Mapping[str, str]) -> Statement:
    sigil, text = SERVERS[target].bind_sigil, statement.text
    spellings = {name.lower(): placeholder(bound, sigil) for name, bound in bind_names.items()}
    edits = []
    for token in tokens(text, target):
        found = _PLACEHOLDER.match(text, token.start)
        is_code = token.kind in (TokenKind.BIND, TokenKind.SYMBOL)
        if is_code and found and (spelling := spellings.get(found[0][1:].lower())):
            edits.append(Edit(*found.span(), spelling))
    return edited(statement, edits)
