"""Runs an edited source, to learn what its text and its outcome do not show."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlparity._core.errors import SqlParityError
from sqlparity._core.scripts import Statement
from sqlparity._core.types import Row, Value
from sqlparity._engines.native import phrase, string_content
from sqlparity._runner.memo import attempt
from sqlparity._runner.native.ordering import (
    BY_HIDDEN_KEYS,
    ORDER_BY,
    Order,
    outside_brackets,
    selects_in,
)
from sqlparity._runner.ports.original import Original
from sqlparity._suite.names import loosely
from sqlparity._suite.native.scripts import read_schema
from sqlparity._suite.scripts.placeholders import Edit, edited
from sqlparity._syntax.clients.steps import Call, ClientScript
from sqlparity._syntax.tokens import words

# Each may cost a new load of the source.
_MOST_CANDIDATES = 12
_WHOLE_KEYS = re.compile(r"[\w\s,.]*\w[\s;]*")
_AFTER_THE_FILTER = words("GROUP HAVING ORDER OPTION ;")


def run_edited(original: Original, text: str, edits: Sequence[Edit]) -> Original | None:
    """Run the query with one call of it, or of the schema, edited. It may fail, or not fit."""
    trial = original.trial
    new = edited(Statement(text, trial.query.location), edits).text
    if all(call.text != text for call in trial.script.calls):
        trial = replace(trial, schema_variant=_respelt(read_schema(trial.topic), text, new))
    trial = replace(trial, variant=_respelt(trial.script, text, new))
    outcome = attempt(trial.outcome)
    if isinstance(outcome, SqlParityError) or outcome.transcript.error:
        return None
    ran = Original(trial, replace(outcome, before=original.outcome.before))
    return ran if len(ran.results) == len(original.results) else None


def rows_with(original: Original, index: int, text: str, edits: Sequence[Edit]) -> Sequence[Row]:
    return ran.results[index].rows if (ran := run_edited(original, text, edits)) else []


def order_that_ran(original: Original, index: int, order: Order) -> Order | None:
    """Of several sorted selects, find the one which widens a set of rows if it gets a column."""
    for each in order.candidates[:_MOST_CANDIDATES]:
        if each.select and each.select.items and (last := each.select.items[-1]):
            rows = rows_with(original, index, each.text, [Edit(last[-1].end, last[-1].end, ", 1")])
            if rows and len(rows[0]) > len(original.results[index].columns):
                return each
    is_built = order.is_doubtful and not order.candidates and len(original.results) == 1
    return _built_order(original) if is_built else None


def _built_order(original: Original) -> Order | None:
    """An ORDER BY that ends a string has been run if the query fails once that is misspelt."""
    reach, names = original.outcome.reach, original.trial.names_of(original.results[0])
    for token in original.reached.code:
        *before, keys = ORDER_BY.split(string_content(token))
        if not before or _unclosed("".join(before)) > 0 or _unclosed(keys) < 0:
            continue
        texts = [*(call.text for call in original.trial.script.calls), reach.text_with(token)]
        text = next((each for each in texts if each[token.start : token.end] == token.text), "")
        edit = Edit(token.start, token.end, ORDER_BY.sub("ORDER BY BY", token.text))
        if text and not run_edited(original, text, [edit]):
            if not _WHOLE_KEYS.fullmatch(keys):
                return Order(BY_HIDDEN_KEYS)
            (select, *_) = selects_in(reach.code_of(f"ORDER BY {keys}"))
            return Order(select.ordering(names, len(names)))
    return None


def _unclosed(text: str) -> int:
    return text.count("(") - text.count(")")


def open_spellings(original: Original) -> Mapping[Value, Value]:
    """Of a lone select's free spellings, keep those that it shows of rows that pass its WHERE."""
    spellings, code = original.free_spellings, original.reached.code
    order = original.order_of(0) if spellings and len(original.results) == 1 else Order()
    if not (select := order.select) or select.is_compound or phrase(code[:1]) != "SELECT":
        return spellings
    outer = outside_brackets(select.rest)
    start = next((token.start for token in outer if token.word == "FROM"), len(order.text))
    end = next((t.start for t in outer if t.word in _AFTER_THE_FILTER), len(order.text))
    own = len(select.rest) + 1
    inner = [*(token for token in select.rest if start <= token.start < end), *code[own:]]
    if original.merges_text(inner):
        return spellings
    edits = [Edit(0, start, "SELECT * "), Edit(end, len(order.text), "")]
    if not (ran := run_edited(original, order.text, edits)):
        return spellings
    shown, (result,) = {loosely(token.name) for item in select.items for token in item}, ran.results
    kept = [i for i, name in enumerate(result.columns) if select.has_star or loosely(name) in shown]
    values = {row[index] for row in result.rows for index in kept}
    values |= {str(each).rstrip(" ") for each in values & original.padded}
    chosen = {new: old for old, new in spellings.items() if old in values}
    return {old: chosen[new] for old, new in spellings.items() if old in values}


def _respelt(script: ClientScript, old: str, new: str) -> ClientScript:
    steps = (
        replace(step, text=new, anchors=()) if isinstance(step, Call) and step.text == old else step
        for step in script.steps
    )
    return replace(script, steps=tuple(steps))
