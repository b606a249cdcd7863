import pytest

from sqlparity._core.targets import SOURCE, Target
from sqlparity._runner.options import RunOptions
from sqlparity._runner.planning.plans import plan_run
from sqlparity._runner.runs import run_plan, settled
from sqlparity._runner.workers.engines import Engine, Engines
from tests.support.suites import write_files


@pytest.fixture
def run_files(tmp_path, local_endpoint):
    """Write a suite and run it on the tests' own server, to install the simulators once."""

    def run(files, *dialects, **given):
        paths, options = settled([write_files(tmp_path, files)], RunOptions(dialects, **given))
        targets = {t: Engine(t, local_endpoint, t is not SOURCE) for t in map(Target, dialects)}
        engines = Engines(targets, Engine(SOURCE, local_endpoint))
        return run_plan(plan_run(paths, options), options, lambda found, _: list(found), engines)

    return run
