"""The README shows what the product prints, and the architecture page names files that exist."""

import re
from pathlib import Path

import pytest

import sqlparity
from tests.support.suites import cli, write_files

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
QUICKLY = {"fuzz": ("--examples=8", "-j1"), "run": ("-j1",)}
SCHEMA = "CREATE TABLE orders (items INT)"


def block(language):
    return re.search(f"```{language}\n(.*?)```", README, re.DOTALL)[1]


def test_the_readmes_ports_are_what_is_emitted():
    _, source, *ports = re.split(r"--.*\n", block("sql"))
    emitted = [sqlparity.transpile(source, to, schema=SCHEMA) for to in ("tsql", "oracle")]
    assert [port.split() for port in ports] == [port.split() for port in emitted]


def test_the_readmes_difference_is_what_is_reported(tmp_path):
    source = block("sql").splitlines()[1]
    files = {
        "queries/shop/schema.sql": SCHEMA,
        "queries/shop/baskets.sql": source,
        "queries/shop/baskets.tsql.sql": source,
        "fixtures/shop/typical/orders.csv": "items\n2\n3\n",
    }
    done = cli("run", write_files(tmp_path, files), "--engine=tsql")
    assert done.returncode == 1
    assert " ".join(block("text").split()) in " ".join(done.stdout.split())


def test_the_paths_on_the_architecture_page_exist():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    named = re.findall(
        r"`([\w/]+(?:\.py|/))`", page.replace("NAME", "tsql").replace("GAME", "life")
    )
    folders = [ROOT / name for name in ("harness", "tests", "queries", "fixtures")]
    paths = [f"{p.as_posix()}{'/' * p.is_dir()}" for folder in folders for p in folder.rglob("*")]
    assert named
    assert [name for name in named if not any(p.endswith(f"/{name}") for p in paths)] == []


@pytest.mark.parametrize("title", ["applications", "porting"])
def test_a_walk_through_can_be_followed(tmp_path, title):
    page = (ROOT / f"docs/{title}.md").read_text(encoding="utf-8")
    root, shown = tmp_path / "library", ""
    for name, language, body in re.findall(r"(?s)(?:`(\S+)`\n\n)?```(\w+)\n(.*?)```", page):
        if name:
            write_files(root, {name: body})
        elif language == "sh":
            for line in body.splitlines():
                command, _, status = line.partition("# exits")
                _, verb, *arguments = command.split()
                done = cli(verb, *arguments, *QUICKLY.get(verb, ()), cwd=root)
                assert done.returncode == int(status or 0), done.stdout + done.stderr
            settings = (path.read_text() for path in root.glob("sqlparity.toml"))
            shown = "".join([done.stdout, done.stderr, *settings])
        else:
            assert " ".join(body.split()) in " ".join(shown.split())
