"""A native query: its calls, and its parameters on a case."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from sqlparity._core.errors import SuiteError
from sqlparity._core.scripts import Parameter, Script
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._core.types import Kind, SqlType
from sqlparity._suite.model import Case, Query, Topic
from sqlparity._suite.native.scripts import read_sources, source_of
from sqlparity._suite.scripts.directives import read_parameter
from sqlparity._suite.scripts.placeholders import Edit, edited
from sqlparity._suite.typed_text.inference import type_of_values
from sqlparity._syntax.clients.steps import Call, ClientScript
from sqlparity._syntax.lexer import scan, tokens
from sqlparity._syntax.native_types import ORACLE_KINDS, TSQL_KINDS
from sqlparity._syntax.tokens import Token, TokenKind, latest
from sqlparity._syntax.tokens import words as word_set
from sqlparity._syntax.tsql.boundaries import opens_routine

# A script may well have a variable with the name of its parameter: `DECLARE @id int = :id`.
BIND_PREFIX = "param_"

_PLACEHOLDER = re.compile(r"(?<![\w:\]\"']):([^\W\d][\w#$]*|[1-9][0-9]*\b)|\?")
_OWN_TYPE = re.compile(
    r"(param:?\s+\S+\s+)(\w+)(?:\s*\(\s*(?:max|([\d, ]*\d)(?: char| byte)?)\s*\))?", re.IGNORECASE
)
_STATEMENTS = word_set("DECLARE EXEC EXECUTE SELECT SET IF WHILE UPDATE DELETE INSERT FETCH ;")


@dataclass(frozen=True)
class _Dialect:
    """`sigil` opens a bind. Code that a `CREATE` stores may have `:new` of its own, or no binds."""

    sigil: str
    kinds: Mapping[str, Kind]
    stores_binds: bool = False


_DIALECTS = {
    Target.TSQL: _Dialect("@", {name: k for name, k in TSQL_KINDS.items() if name != "timestamp"}),
    Target.ORACLE: _Dialect(":", ORACLE_KINDS, stores_binds=True),
}


@dataclass(frozen=True)
class NativeQuery:
    """Its `script` has each placeholder as a bind whose name starts with `BIND_PREFIX`.

    `free` are the variables of T-SQL that it reads and does not declare. One is a parameter where
    the query declares it so, or a case gives it a value.
    """

    name: str
    script: ClientScript
    named: tuple[Parameter, ...]
    free: tuple[Parameter, ...]

    @property
    def outline(self) -> Script:
        """Its calls, with all that may be a parameter."""
        calls = tuple(self.script.calls)
        return Script(calls[0].location.path, calls, (*self.named, *self.free))

    def parameters(self, case: Case) -> list[Parameter]:
        """One that is not declared has the type of the values that the case gives it."""
        sets = [given.values for given in case.params_of(self.name)]
        spelling = {name.lower(): name for values in sets for name in values}

        def typed(parameter: Parameter) -> Parameter:
            name = spelling.get(parameter.name.lower(), parameter.name)
            found = type_of_values([values.get(name) for values in sets])
            known = SqlType(Kind.TEXT) if found.kind is Kind.UNKNOWN else found
            return replace(parameter, name=name, type=known)

        given = (each for each in self.free if each.name.lower() in spelling)
        return [typed(each) if each.is_inferred else each for each in (*self.named, *given)]


def read_native_query(topic: Topic, query: Query) -> NativeQuery:
    source, target = source_of(query), topic.source
    script = read_sources(topic, [source])
    if all(call.is_implied for call in script.calls):
        raise SuiteError("this query holds no statement", query.location)
    named = {each.name.lower(): each for each in _declared(source, target)}
    numbers = count(1)

    def bound(call: Call) -> Call:
        edits = []
        for use in _placeholders(call, target):
            name = use[1] or str(next(numbers))
            named.setdefault(name.lower(), _inferred(name, call, use.start()))
            edits.append(Edit(*use.span(), f"{_DIALECTS[target].sigil}{BIND_PREFIX}{name}"))
        respelt = edited(call, edits)
        return replace(call, text=respelt.text, anchors=respelt.anchors)

    steps = tuple(bound(step) if isinstance(step, Call) else step for step in script.steps)
    variables = (each for call in script.calls for each in _free_variables(call, target))
    free = {each.name.lower(): each for each in variables if each.name.lower() not in named}
    script = replace(script, steps=steps)
    return NativeQuery(query.name, script, tuple(named.values()), tuple(free.values()))


def parameters_of(topic: Topic, query: Query) -> Sequence[Parameter]:
    """Type a query's parameters as the first case that has values does, if there is one."""
    read = read_native_query(topic, query)
    giving = (case for case in topic.cases if case.runs(query.name) and case.params_of(query.name))
    return read.parameters(case) if (case := next(giving, None)) else read.outline.parameters


def free_names(call: Call, target: Target) -> set[str]:
    """Name, in lower case, the variables that a batch reads and does not declare."""
    return {each.name.lower() for each in _free_variables(call, target)}


def _declared(source: SourceText, target: Target) -> Iterator[Parameter]:
    """A `-- param` line may name the dialect's own type, or one of PostgreSQL's."""

    def in_our_words(found: re.Match[str]) -> str:
        kind = _DIALECTS[target].kinds.get(found[2].lower())
        if kind is None:
            return found[0]
        has_size = found[3] and kind in (Kind.TEXT, Kind.CHAR, Kind.DECIMAL)
        name = "varchar" if kind is Kind.TEXT else kind.value
        return f"{found[1]}{name}({found[3]})" if has_size else f"{found[1]}{name}"

    for token in scan(source.text, target):
        if token.text.startswith("--"):
            comment = _OWN_TYPE.sub(in_our_words, token.text[2:].strip(), count=1)
            if parameter := read_parameter(comment, source.locate(token.start)):
                yield parameter


def _code_that_takes_binds(call: Call, target: Target) -> Sequence[Token]:
    code = list(tokens(call.text, target))
    opening = [token.word for token in code[:4]]
    is_stored = opening[:1] == ["CREATE"] and _DIALECTS[target].stores_binds
    return () if is_stored or opens_routine(opening) else code


def _placeholders(call: Call, target: Target) -> Iterator[re.Match[str]]:
    of_the_client = {variable.name for variable in call.variables}
    for token in _code_that_takes_binds(call, target):
        is_code = token.kind in (TokenKind.BIND, TokenKind.SYMBOL)
        use = _PLACEHOLDER.match(call.text, token.start) if is_code else None
        if use and (use[1] or "").upper() not in of_the_client:
            yield use


def _free_variables(call: Call, target: Target) -> Iterator[Parameter]:
    code = _code_that_takes_binds(call, target)
    words = [*(token.word for token in code), ""]
    declared = set()
    for index, token in enumerate(code):
        if token.kind is not TokenKind.BIND or not re.match(r"@\w", token.text):
            continue
        statement = latest(_STATEMENTS, words[:index])
        if statement == "DECLARE" and words[index - 1] in ("DECLARE", ","):
            declared.add(token.word)
        names_an_argument = statement.startswith("EXEC") and words[index + 1] == "="
        if token.word not in declared and not names_an_argument:
            yield _inferred(token.text[1:], call, token.start)


def _inferred(name: str, call: Call, offset: int) -> Parameter:
    return Parameter(name, SqlType(Kind.UNKNOWN), call.source.locate(offset), is_inferred=True)
