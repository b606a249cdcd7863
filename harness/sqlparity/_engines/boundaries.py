"""What lies outside the scratch space, for each target.

`forbidden` and `runs_text` are matched against a statement's tokens in lower case, with a space
after each and `; ` at both ends. A string is `''`, or `'.'` if it holds a full stop.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from sqlparity._core.targets import Target


@dataclass(frozen=True)
class Boundary:
    """Patterns for what a statement may not say.

    `runs_text` ends just before text that will be run as SQL. `own_names` are the dotted names
    that are always allowed, and `catalogs` the system tables that need no schema's name.
    """

    forbidden: re.Pattern[str]
    runs_text: re.Pattern[str]
    own_names: re.Pattern[str]
    catalogs: re.Pattern[str]


def _phrases(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?<= )(?:{'|'.join(phrases)})(?= )")


_STARTS = r"(?:(?<=; )|(?<=begin )|(?<=then )|(?<=else )|(?<=loop ))"
_SERVER_OBJECTS = (
    r"(?:create|alter|drop)(?: or replace)? (?:database|schema|role|user|group|login|system|"
    r"tablespace|server|extension|public|directory|credential|endpoint|assembly|authorization|"
    r"owned|publication|subscription|event|foreign|language|profile|pluggable|library|java)"
)

BOUNDARIES = {
    Target.POSTGRES: Boundary(
        forbidden=_phrases(
            _SERVER_OBJECTS,
            rf"{_STARTS}(?:grant|revoke|copy|load|reassign|reset|discard|import|checkpoint)",
            r"set(?: local| session)? (?:search_path|schema|authorization)",
            rf"{_STARTS}set(?: local| session)? role",
            r"(?:set_config|dblink\w*|lo_import|lo_export|query_to_xml\w*) \(",
            r"pg_(?!typeof|sleep)\w+ \(",
            r"(?:nextval|setval) \( '\.'",
            r"owner to|prepare transaction|language (?!sql |plpgsql |'' )\w+ as",
        ),
        runs_text=re.compile(
            r"(?<= execute )(?!function |procedure )|(?<=; do )(?!language )|(?<= as )(?=')"
            r"|(?<=; do language plpgsql )"
        ),
        own_names=re.compile(r"(pg_temp|excluded|new|old)\..*|pg_catalog\.(?!pg_).*"),
        catalogs=re.compile(r"pg_\w+"),
    ),
    Target.TSQL: Boundary(
        forbidden=_phrases(
            _SERVER_OBJECTS,
            r"use(?! hint| plan)|grant|revoke|deny|backup|restore|dbcc|kill|shutdown|reconfigure",
            r"setuser|bulk|openrowset|openquery|opendatasource|on all server",
            r"exec(?:ute)? as (?:login|user)|##\S*|(?:create|drop) synonym|xp_\w+",
            r"exec(?:ute)? (?:@\S+ = )?(?:dbo \. )?sp_(?:configure|add|drop|oa|ms|send|start)\w*",
        ),
        runs_text=re.compile(
            r"(?<= exec \( )|(?<= execute \( )|(?<= sp_executesql )|(?<= exec )(?=@\S+ [^=])"
        ),
        own_names=re.compile(r"(dbo|inserted|deleted)\..*|sys\.sp_executesql"),
        catalogs=re.compile(r"sys(databases|logins|processes|servers)"),
    ),
    Target.ORACLE: Boundary(
        forbidden=_phrases(
            _SERVER_OBJECTS,
            rf"{_STARTS}(?:grant|revoke|audit|noaudit|flashback|purge)",
            r"current_schema =|set container|create(?: or replace)? synonym|@|dbms_sql \. parse",
        ),
        runs_text=re.compile(r"(?<= execute immediate )"),
        own_names=re.compile(
            r"sys\.(dual|odci\w+list)|.*\.(nextval|currval)"
            r"|(dbms_(sql|output|lob|random)|utl_(raw|i18n|match))\..*|dbms_session\.sleep"
        ),
        catalogs=re.compile(r"(g?v\$|dba_|cdb_)\S+|all_(users|tables|objects|views|source)"),
    ),
}
