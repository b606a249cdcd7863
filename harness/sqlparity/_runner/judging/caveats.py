"""What qualifies a verdict: assumptions that the data breaks, and passes that prove little."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sqlparity._compare.cells import with_null_for_empty
from sqlparity._compiler.breaches import broken_by_data
from sqlparity._core.compiled import Assumption, Compiled
from sqlparity._core.errors import DataError, EngineError, SqlParityError, did_you_mean
from sqlparity._core.scripts import Script, statements_of
from sqlparity._core.shapes import OutcomeShape
from sqlparity._core.targets import SOURCE, Target
from sqlparity._runner.judging.expectations import Expected
from sqlparity._runner.judging.outcomes import COUNT_COLUMN, Outcome
from sqlparity._runner.judging.tables import BeforeAndAfter
from sqlparity._runner.judging.trials import Trial
from sqlparity._runner.memo import attempt
from sqlparity._syntax.lexer import nested_tokens, tokens

NOTHING_COMPARED = "no row and no change was compared: the query returned and changed nothing"
_BREACH_MARK = "sqlparity breach"
_LOCKING = {(";", "lock"), *(("for", word) for word in ("update", "share", "no", "key"))}


def broken_assumptions(
    trial: Trial, target: Target, more: Sequence[Assumption] = (), thorough: bool = False
) -> list[Assumption]:
    """Return one broken assumption of each name, among the query's on a target and `more`.

    `thorough` also watches the values that the query computes, which costs another run of it.
    """
    broken: dict[str, Assumption] = {}
    # One run watches every value that relies on a name.
    watched: set[str] = set()
    for assumption in (*trial.assumptions(target), *more):
        if assumption.name in broken:
            continue
        is_broken = _broken_by_data(trial, assumption)
        if not is_broken and thorough and assumption.computed and assumption.name not in watched:
            watched.add(assumption.name)
            is_broken = _broken_by_computation(trial, assumption)
        if is_broken:
            broken[assumption.name] = assumption
    return list(broken.values())


def describe_breach(assumption: Assumption) -> str:
    """Say that an assumption is broken, as part of a result's message."""
    said = "; ".join(filter(None, (assumption.text.rstrip("."), assumption.remedy)))
    return f'the data breaks the assumption "{assumption.name}" ({said})'


def _broken_by_data(trial: Trial, assumption: Assumption) -> bool:
    read = {table for table, _ in assumption.columns}
    tables = {
        table.name: (table, trial.table_rows(table))
        for table in trial.dataset.schema.outline.tables
        if table.name in read
    }
    raises = isinstance(attempt(trial.source_error), DataError)
    answer = () if raises else Expected(trial).last_rows.rows
    if answer and trial.null_for_empty:
        answer = with_null_for_empty(answer, [column.type for column in trial.shape.columns])
    parameters = trial.subject.program.script.parameters
    return broken_by_data(assumption, tables, trial.params, answer, parameters)


def _broken_by_computation(trial: Trial, assumption: Assumption) -> bool:
    steps = trial.subject.program.breach_check(assumption)
    try:
        if steps:
            trial.run_on_source(steps)
    except EngineError as error:
        return _BREACH_MARK in error.message
    return False


def warnings_about(trial: Trial, target: Target) -> Iterator[str]:
    """Yield what casts doubt on a trial that passed on a target."""
    subject = trial.subject
    if isinstance(stopped := attempt(trial.as_written), SqlParityError):
        yield f"the source did not finish, so it may yet raise on this data: {stopped.message}"
    has_order = (
        subject.program.outline.shape
        and trial.shape.ordering
        and len(Expected(trial).last_rows.rows) > 1
    )
    if has_order and target in subject.handwritten and not sorts(trial.compiled(target)):
        port = subject.handwritten[target]
        yield f"{port} has no outer ORDER BY, so its rows are in the source's order only by luck"
    if target in subject.handwritten and _locks(subject.program.script):
        yield "the source takes locks, and the hand-written port's locking was not checked"
    references, path = trial.workspace.references, subject.reference
    unused = references.unused(path, subject.neighbours) if path else {}
    if path and unused and not references.is_defined(path, subject.name, trial.limits):
        listed = ", ".join(f"'{name}'" for name in unused)
        advice = did_you_mean(subject.name, unused) or f", and nothing uses its {listed}"
        yield f"{path} has no function '{subject.name}'{advice}"


def not_compared(trial: Trial, outcome: Outcome) -> Iterator[str]:
    """Yield what a pass leaves unchecked."""
    if not outcome.is_exercised and not trial.is_exercised:
        yield NOTHING_COMPARED
    if trial.counts and outcome.changed is None:
        remedy = f"; end the port by returning it as one column named {COUNT_COLUMN}"
        reason = "a routine gives none" if trial.as_routine else f"the driver gives none{remedy}"
        yield f"the count of changed rows was not compared: {reason}"
    shape = trial.subject.program.outline.outcome
    for column in _blurred_columns(shape):
        yield f"column {column} mixes data with a random value, so only its type was compared"
    changes = shape.changes
    for table in sorted(changes.replaced if changes else ()):
        yield f"table '{table}' was not compared afterwards: the query drops, hides or alters it"
    for table, file in Expected(trial).written_tables.items():
        read = outcome.tables[table].columns if table in outcome.tables else ()
        if lacking := sorted(set(file.columns) - {column.name for column in read}):
            listed = ", ".join(f"'{name}'" for name in lacking)
            yield f"{listed} of {file.header.path} was not compared: the target lacks it"
    source = trial.source_outcome() if changes else Outcome()
    for table in source.changed_tables:
        if table not in outcome.tables:
            yield f"the change to table '{table}' was not compared: the target lacks that table"
            continue
        contents, held = source.tables[table], outcome.tables[table].columns
        for column in (each.name for each in contents.columns if each not in held):
            if _is_written(contents, column, [each.name for each in held]):
                what = f"column '{column}' of '{table}'"
                yield f"the change to {what} was not compared: the target lacks that column"


def _blurred_columns(shape: OutcomeShape) -> Iterator[str]:
    returned = (column for each in shape.sets.values() for column in each.columns)
    yield from (f"'{c.name}'" for c in returned if c.random and (c.columns or c.parameters))
    for table, column in sorted(shape.changes.blurred if shape.changes else ()):
        yield f"'{column}' of '{table}'"


def _is_written(contents: BeforeAndAfter, column: str, held: Sequence[str]) -> bool:
    """Say whether a column has gained a value, or a row has changed in nothing else."""
    alone = contents.only([column])
    before, after = (Counter(map(repr, rows)) for rows in (alone.before, alone.after))
    gained = after - before
    if len(alone.after) != len(alone.before):
        # New rows leave it NULL where nobody writes it.
        del gained[repr((None,))]
    is_moved = contents.only([column, *held]).is_changed and not contents.only(held).is_changed
    return bool(gained) or is_moved


def note_unused_functions(trial: Trial) -> None:
    """Tell the run of the functions in the topic's `reference.py` that would never be called."""
    workspace, path = trial.workspace, trial.subject.reference
    notes = workspace.references.notes(path, trial.subject.neighbours) if path else ()
    workspace.notes += [note for note in notes if note not in workspace.notes]


def _locks(script: Script) -> bool:
    text = "".join(f";{statement.text}\n" for statement in statements_of(script.steps))
    return not _LOCKING.isdisjoint(pairwise(token.text.lower() for token in tokens(text, SOURCE)))


def sorts(compiled: Compiled) -> bool:
    *_, last = statements_of(compiled.steps)
    outer = {t.text.lower() for t, depth in nested_tokens(last.text, compiled.target) if not depth}
    # Oracle keeps the order of a sorted subquery that is cut with ROWNUM.
    return not outer.isdisjoint({"order", "rownum"})
