"""What a schema's files say about roles, databases and the server, none of which is theirs here.

One login owns every object and has no other rights, so these statements have nothing to act on.
"""

import re
from collections.abc import Iterable

from sqlparity._core.applied import Migrations
from sqlparity._core.errors import Location
from sqlparity._engines.postgres.applying.wording import NAME, Wording, quoted
from sqlparity._syntax.tokens import Token, TokenKind

# The schema of our own in each scratch database, and how a dump's wish for no triggers is granted.
OWN_SCHEMA = "sqlparity"
REPLICATION_ROLE = f"{OWN_SCHEMA}.set_replication_role"

_SERVER_OBJECTS = "ROLE|USER|GROUP|DATABASE|TABLESPACE|PUBLICATION|SUBSCRIPTION|EVENT TRIGGER"
_SET = "(?:RE)?SET(?: LOCAL| SESSION)?"
OUTSIDE = (
    f"(?:CREATE|ALTER|DROP|COMMENT ON) (?:{_SERVER_OBJECTS})|ALTER SYSTEM|ALTER DEFAULT PRIVILEGES"
    "|(?:REASSIGN|DROP) OWNED|SECURITY LABEL|COMMENT ON EXTENSION"
    f"|{_SET} (?:ROLE|(?:SESSION )?AUTHORIZATION|CLIENT_ENCODING|NAMES|DEFAULT_TABLESPACE)"
)
PRIVILEGES = "GRANT|REVOKE"
# RENAME may have a column called `owner` before its TO.
_OWNER_TO = "(?<!RENAME )(?<!COLUMN )(?<!CONSTRAINT )(?<!ATTRIBUTE )OWNER TO"
OWNERSHIP = rf"ALTER .* (?<!, ){_OWNER_TO} {NAME}(?= $)"
_IDLE_IN_A_BLOCK = f"{OUTSIDE}|{PRIVILEGES}|ALTER [^,]* {_OWNER_TO}(?! CURRENT_USER)"
_IN_A_BLOCK = r"(?:(?<=; )|(?<=BEGIN )|(?<=THEN )|(?<=ELSE )|(?<=LOOP ))"
_POLICY_ROLES = rf"(?:CREATE|ALTER) POLICY [^;(]*?(?<!RENAME) TO (?P<it>{NAME}(?: , {NAME})*)"
_ROLES = (
    (rf"ALTER [^;]*? {_OWNER_TO} (?P<it>{NAME})(?= [,;]| $)", "CURRENT_USER"),
    (rf"CREATE SCHEMA (?:IF NOT EXISTS )?(?P<it>AUTHORIZATION)(?= {NAME})", ""),
    (rf"CREATE SCHEMA (?:IF NOT EXISTS )?{NAME} AUTHORIZATION (?P<it>{NAME})", "CURRENT_USER"),
    (_POLICY_ROLES, "PUBLIC"),
)
_QUOTES = re.compile(r"\A(?:[eE]?'|\$\w*\$)|(?:'|\$\w*\$)\Z")
_NAMES_A_ROLE = re.compile("OWNER|AUTHORIZATION|POLICY", re.IGNORECASE)
_SETS_SEARCH_PATH = re.compile(
    r'\bALTER\s+(?:DATABASE|ROLE|USER)\b[^;]*?\bSET\s+"?search_path"?\s*(?:TO\b|=)([^;]*)',
    re.IGNORECASE,
)
_SCHEMA = re.compile(r"""["']([\w -]*\w)["']|(\w+)""")


def searched_schemas(migrations: Migrations) -> dict[str, Location]:
    """Return what files put on the search path of a database or a role, in a `DO` block too.

    Which of those paths a query would have is not known, so all come after `public`.
    """
    found: dict[str, Location] = {}
    for command in (each for commands in migrations for each in commands):
        if command.text.startswith("INSERT"):
            continue
        for path in _SETS_SEARCH_PATH.findall(command.text):
            for in_quotes, plain in _SCHEMA.findall(path):
                found.setdefault(in_quotes or plain.lower(), command.location)
    return {name: at for name, at in found.items() if not re.match("public$|pg_", name)}


def search_path(searched: Iterable[str]) -> str:
    """Spell the path that has these schemas."""
    return ", ".join(["public", *map(quoted, searched)])


def as_owner(statement: Wording) -> str:
    """Return a statement as the one login can run it."""
    if statement.starts("DO"):
        return statement.replaced("(?P<it>'')", _block_as_owner)
    if statement.starts(f"{_SET} SESSION_REPLICATION_ROLE"):
        return _replicating(statement.tokens[-1].text.strip("'\"").lower() == "replica")
    if statement.starts("ALTER TABLE .* (?:DIS|EN)ABLE TRIGGER ALL(?= $)"):
        # Only a superuser may name the triggers that check foreign keys.
        users = statement.replaced("(?P<it>ALL)(?= $)", "USER")
        return f"{users}; {_replicating(statement.tokens[-3].word == 'DISABLE')}"
    return _without_roles(statement.text)


def _replicating(is_on: bool) -> str:
    return f"SELECT {REPLICATION_ROLE}('{'replica' if is_on else 'origin'}')"


def _without_roles(text: str) -> str:
    for pattern, instead in _ROLES if _NAMES_A_ROLE.search(text) else ():
        text = Wording(text).replaced(pattern, instead)
    return text


def _block_as_owner(found: list[Token]) -> str:
    (body,) = found
    if not body.text.startswith("$"):
        return body.text
    quote = body.text[: body.text.index("$", 1) + 1]
    block = Wording(_without_roles(body.text[len(quote) : -len(quote)]))

    def passed_over(statement: list[Token]) -> str:
        text = block.text[statement[0].start : statement[-1].end]
        parts = _built_by(statement) if statement[0].word == "EXECUTE" else [text]
        is_idle = parts and all(Wording(each).starts(_IDLE_IN_A_BLOCK) for each in parts)
        return "NULL" if is_idle else Wording(text).replaced("(?P<it>'')", _policy_for_all)

    verbs = f"EXECUTE|{OUTSIDE}|{PRIVILEGES}"
    return (
        quote
        + block.replaced(rf"{_IN_A_BLOCK}(?P<it>(?:{verbs})(?: [^; ]+)*)", passed_over)
        + quote
    )


def _built_by(execute: list[Token]) -> list[str]:
    """Return the statements that an EXECUTE runs, as far as its strings tell."""
    strings = (each.text for each in execute if each.kind is TokenKind.STRING)
    built = " ".join(_QUOTES.sub("", each) for each in strings)
    return [each for each in built.split(";") if each.strip()]


def _policy_for_all(found: list[Token]) -> str:
    """Take the roles out of a policy in a string, unless `format` is to fill them in."""
    (string,) = found
    if not (opening := _QUOTES.match(string.text)):
        return string.text

    def instead(roles: list[Token]) -> str:
        written = built.text[roles[0].start : roles[-1].end]
        return written if "%" in written or "'" in written else "PUBLIC"

    built = Wording(_QUOTES.sub("", string.text))
    closing = string.text[opening.end() + len(built.text) :]
    return opening[0] + built.replaced(_POLICY_ROLES, instead) + closing
