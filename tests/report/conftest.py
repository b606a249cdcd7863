import pytest

from sqlparity._core.compiled import FiredRule
from sqlparity._core.errors import Location, Note
from sqlparity._core.results import Difference, Drawing, Report, Result, Status
from sqlparity._core.sessions import ServerInfo
from sqlparity._core.targets import Evidence, Target


@pytest.fixture
def hostile():
    """Text that means something to each kind of report."""
    return (
        "</pre><script>document.title='owned'</script><img src=x onerror=alert(1)>\"' ]]> &amp; "
        "[bold red]x[/] :smile: \x1b[2J\x00\r\n::error::forged %0A | [a](b) {{ 7 * 7 }} \ud800"
    )


@pytest.fixture
def hostile_report(hostile):
    """A failure with that text in every field, beside a pass and a result that did not run."""
    failure = Result(
        query=f"t/{hostile}",
        case=hostile,
        target=Target.TSQL,
        status=Status.FAIL,
        evidence=Evidence.EXECUTED,
        message=hostile,
        params={"p": hostile},
        difference=Difference(hostile, (hostile,), ((hostile,),), ((None,),), 12, 1),
        location=Location(f"a,b:{hostile.replace(chr(0), '')[:-1]}", 3),
        source_sql=f"SELECT {hostile}",
        emitted_sql=hostile,
        rules=(FiredRule(hostile, hostile),),
        drawings=(Drawing(hostile, (("X", hostile), ("", "O"))),),
        repeat_command=hostile,
    )
    others = (
        Result("t/good", "c", Target.TSQL, Status.PASS, Evidence.EXECUTED),
        Result("t/good", "c", Target.ORACLE, Status.NOT_RUN, message=hostile),
    )
    server = ServerInfo(Target.TSQL, Evidence.EXECUTED, "Babelfish", hostile)
    return Report((*others, failure), (server,), (Note(hostile),), (Note(hostile),))
