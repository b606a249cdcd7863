"""What shared code may ask about a PostgreSQL server."""

from sqlparity._core.randomness import MARK, UUID_FUNCTIONS
from sqlparity._engines import facts

_NOW = "CAST('{now}+00' AS timestamptz)"
_MARKED_UUID = f"CAST(overlay(CAST({{call}} AS text) PLACING '{MARK}' FROM 25) AS uuid)"
# A string whose type is written after it, or before it.
_TYPED_LITERAL = (
    r"'{word}'(?=(?:::text\))?\s*::\s*(?:date|time))"
    r"|(?<=\bCAST\()'{word}'(?=\s+AS\s+(?:date|time))"
    r"|(?:(?<=\bDATE )|(?<=\bTIMESTAMP )|(?<=\bTIMESTAMPTZ ))'{word}'"
)
# Oids from 16384 on are not the system's own. `moddatetime` reads the clock in C, so its
# triggers are given a twin.
_DEFINITIONS = """
SELECT format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s',
              adrelid::regclass, attname, pg_get_expr(adbin, adrelid))
FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE attgenerated = ''
UNION ALL
SELECT format('ALTER DOMAIN %s SET DEFAULT %s', oid::regtype, pg_get_expr(typdefaultbin, 0))
FROM pg_type WHERE oid >= 16384 AND typtype = 'd' AND typdefaultbin IS NOT NULL
UNION ALL
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I, ADD CONSTRAINT %2$I %s',
              conrelid::regclass, conname, pg_get_constraintdef(oid))
FROM pg_constraint WHERE conrelid >= 16384 AND contype = 'c' AND conislocal
UNION ALL
SELECT 'SET LOCAL check_function_bodies = off; ' || pg_get_functiondef(p.oid)
FROM pg_proc p JOIN pg_language l ON l.oid = prolang
WHERE p.oid >= 16384 AND prokind IN ('f', 'p') AND lanname IN ('sql', 'plpgsql')
UNION ALL
SELECT format('CREATE OR REPLACE VIEW %s %s AS %s', oid::regclass,
              'WITH (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid))
FROM pg_class WHERE oid >= 16384 AND relkind = 'v'
UNION ALL
SELECT CASE WHEN probin IS DISTINCT FROM '$libdir/moddatetime' THEN again ELSE
  $$CREATE OR REPLACE FUNCTION frozen_moddatetime() RETURNS trigger LANGUAGE plpgsql AS
  'BEGIN RETURN jsonb_populate_record(NEW, jsonb_build_object(TG_ARGV[0], now())); END'; $$
  || replace(again, 'FUNCTION ' || tgfoid::regproc, 'FUNCTION frozen_moddatetime') END
FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid,
     overlay(pg_get_triggerdef(t.oid) PLACING 'CREATE OR REPLACE' FROM 1 FOR 6) AS again
WHERE NOT tgisinternal AND tgenabled = 'O' AND tgparentid = 0
UNION ALL
SELECT overlay(pg_get_ruledef(oid) PLACING 'CREATE OR REPLACE' FROM 1 FOR 6)
FROM pg_rewrite WHERE oid >= 16384 AND rulename <> '_RETURN'
"""

FACTS = facts.ServerFacts(
    host="sqlparity._engines.postgres.scratch:PostgresHost",
    port=5432,
    # libpq judges the options, and has a default for the host.
    url=facts.UrlForm(("postgresql", "postgres"), options=None, needs_host=False),
    recipe=facts.Recipe(
        "postgres:17",
        user="sqlparity",
        database="sqlparity",
        password_variable="POSTGRES_PASSWORD",
        environment={"POSTGRES_USER": "sqlparity", "POSTGRES_DB": "sqlparity"},
        options=(("sslmode", "prefer"), ("hostaddr", ""), ("options", "")),
    ),
    boundary=facts.Boundary(
        forbidden=(
            facts.SERVER_OBJECTS,
            facts.STATEMENT_START
            + r"(?:grant|revoke|copy|load|reassign|reset|discard|import|checkpoint)",
            r"set(?: local| session)? (?:search_path|schema|authorization)",
            rf"{facts.STATEMENT_START}set(?: local| session)? role",
            r"(?:set_config|dblink\w*|lo_import|lo_export|query_to_xml\w*) \(",
            r"pg_(?!typeof|sleep|get_serial_sequence)\w+ \(",
            r"(?:nextval|setval|pg_get_serial_sequence) \( '\.'",
            r"owner to|prepare transaction|language (?!sql |plpgsql |'' )\w+ as",
        ),
        runs_text=(
            r"(?<= execute )(?!function |procedure )|(?<=; do )(?!language )|(?<= as )(?=')"
            r"|(?<=; do language plpgsql )"
        ),
        own_names=r"(pg_temp|excluded|new|old)\..*|pg_catalog\.(?!pg_).*",
        catalogs=r"pg_\w+",
    ),
    # The manual's appendix "PostgreSQL Error Codes".
    errors=facts.ErrorCodes(
        data=(
            # Cardinality, data exceptions, constraints, WITH CHECK OPTION, and PL/pgSQL's RAISE.
            r"(21|22|23|44|P0)\w{3}",
            # A value beyond the program's limits: too long a text, array or index entry.
            r"54000(?!: database is not accepting)",
        ),
        server=(
            # Connection, login, rollback, resources, operator, system, snapshot, settings, bugs.
            r"(08|28|40|53|57|58|72|F0|XX)\w{3}",
            # A read-only server, a missing privilege, and locks.
            r"25006|42501|55006|55P03",
            # Transaction numbers are about to wrap around.
            r"54000: database is not accepting",
        ),
    ),
    # The manual's "Current Date/Time".
    clock=facts.Clock(
        calls={
            **dict.fromkeys(
                ("now", "transaction_timestamp", "statement_timestamp", "clock_timestamp"), _NOW
            ),
            # These stay random, but become known for it.
            **dict.fromkeys(UUID_FUNCTIONS, _MARKED_UUID),
        },
        words={
            "current_timestamp": f"CAST({_NOW} AS timestamptz{{digits}})",
            "localtimestamp": f"CAST({_NOW} AS timestamp{{digits}})",
            "current_date": f"CAST({_NOW} AS date)",
            "current_time": f"CAST({_NOW} AS timetz{{digits}})",
            "localtime": f"CAST({_NOW} AS time{{digits}})",
        },
        before_code=r"AS|DO|EXECUTE|EXECUTE FORMAT \(|DO LANGUAGE \w+",
        schema="PG_CATALOG",
        first_arguments={"age": f"CAST({_NOW} AS date)"},
        literals={"now": None, "today": 0, "tomorrow": 1, "yesterday": -1},
        literal=_TYPED_LITERAL,
        names_columns=True,
        definitions=_DEFINITIONS,
    ),
    is_modelled=False,
)
