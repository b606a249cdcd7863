"""The bundled games: the whole run, and the speed of the SQL itself."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import chess

from benchmarks.measuring import Line, Setting, best_of, first_runs
from sqlparity._core.targets import Target
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.checks import Check
from sqlparity._runner.planning.plans import Plan, selected_checks
from sqlparity._runner.single_query import check_with, find_case, find_query
from sqlparity._runner.steps import run_steps
from sqlparity._runner.workers.engines import started_engines
from sqlparity._runner.workers.workspace import Workspace
from sqlparity._suite.discovery import bundled_suite_root, read_suite
from sqlparity._suite.writing import write_rows

_ON_POSTGRES = RunOptions(engines=("postgres",))


def bundled(_: Setting) -> Iterator[Line]:
    [usage] = first_runs(bundled_suite_root())
    yield Line("the default bundled run, empty cache", usage.seconds, remark="goal: about a minute")


def emitted(_: Setting) -> Iterator[Line]:
    seconds = {"emitted": 0.0, "written": 0.0}
    with _workspace() as workspace:
        for check in selected_checks(read_suite(bundled_suite_root()), _ON_POSTGRES, Plan()):
            if check.query.name not in check.case.raises:
                for form in seconds:
                    seconds[form] += min(
                        _timed(workspace, check, form == "written") for _ in range(2)
                    )
    yield Line("emitted PostgreSQL for the games", seconds["emitted"], seconds["written"], 1.05)


def perft(setting: Setting) -> Iterator[Line]:
    def nodes(board: chess.Board, depth: int) -> int:
        if depth == 1:
            return board.legal_moves.count()
        total = 0
        for move in board.legal_moves:
            board.push(move)
            total += nodes(board, depth - 1)
            board.pop()
        return total

    write_rows(setting.folder / "positions.csv", ["id", "fen"], [(1, chess.STARTING_FEN)])
    suite = read_suite(bundled_suite_root())
    topic, query = find_query(suite, "chess/perft")
    check = check_with(suite, topic, query, find_case(topic, None, setting.folder), {"depth": 4})
    with _workspace() as workspace:
        assert check.trial(workspace).as_written().rows == [(1, nodes(chess.Board(), 4))]
        seconds = min(_timed(workspace, check) for _ in range(2))
    yield Line("chess perft to depth 4", seconds, best_of(3, lambda: nodes(chess.Board(), 4)), 10)


@contextmanager
def _workspace() -> Iterator[Workspace]:
    with (
        started_engines(_ON_POSTGRES) as engines,
        closing(Workspace(engines, _ON_POSTGRES)) as workspace,
    ):
        yield workspace


def _timed(workspace: Workspace, check: Check, as_written: bool = False) -> float:
    """Time a query's statements alone, after its case is loaded."""
    trial = check.trial(workspace)
    script, compiled = trial.subject.program.script, trial.compiled(Target.POSTGRES)
    if as_written:
        compiled = replace(compiled, steps=script.steps)
    with workspace.source.holding(trial.dataset, trial.limits, writes=True) as session:
        return best_of(
            1, lambda: run_steps(session, compiled, trial.limits, script.parameters, check.params)
        )
