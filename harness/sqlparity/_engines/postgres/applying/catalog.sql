-- What we ask of PostgreSQL's catalog. Each query gives its rows to the field of its name.
-- `name` is the catalog name of an object, such as `billing.items`, and `spelt` is its SQL.

CREATE TEMP VIEW own_schemas AS
SELECT oid, nspname, CASE nspname WHEN 'public' THEN '' ELSE nspname || '.' END AS prefix
FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$|sqlparity$)';

CREATE TEMP VIEW of_extensions AS SELECT objid FROM pg_depend WHERE deptype = 'e';

-- Partitions as they were made before PostgreSQL had them: children that only take some rows.
CREATE TEMP VIEW old_partitions AS
SELECT inhrelid, inhparent FROM pg_inherits i WHERE NOT EXISTS (
  SELECT FROM pg_inherits sibling JOIN pg_attribute ON attrelid = sibling.inhrelid
  WHERE sibling.inhparent = i.inhparent AND attnum > 0 AND NOT attisdropped AND attinhcount <> 1
) AND NOT EXISTS (
  SELECT FROM pg_inherits upper JOIN pg_inherits lower ON lower.inhparent = upper.inhrelid
  WHERE i.inhparent IN (upper.inhparent, upper.inhrelid)
) AND NOT EXISTS (
  -- In one table, other rows would set off a trigger FOR EACH ROW (1) of DELETE (8) or UPDATE (16).
  SELECT FROM pg_inherits sibling JOIN pg_trigger ON tgrelid IN (sibling.inhrelid, sibling.inhparent)
  WHERE sibling.inhparent = i.inhparent AND NOT tgisinternal AND tgtype & 1 > 0 AND tgtype & 24 > 0);

CREATE TEMP VIEW own_relations AS
SELECT c.*, s.prefix || relname AS name, c.oid::regclass::text AS spelt, s.prefix,
       coalesce(pg_partition_root(c.oid),
                (SELECT min(inhparent) FROM old_partitions WHERE inhrelid = c.oid), c.oid)::oid AS root
FROM pg_class c JOIN own_schemas s ON s.oid = relnamespace
WHERE c.oid NOT IN (TABLE of_extensions) AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S');

-- name: schemas
SELECT nspname::text AS name FROM own_schemas WHERE prefix <> '';

-- A column's collation is known by its bare name. That of the locale's column varies by version.
-- name: collations
SELECT c.oid::bigint, collname::text AS name, format(
  '%I (provider = icu, locale = %L, deterministic = false)', collname,
  coalesce(j ->> 'colllocale', j ->> 'colliculocale', j ->> 'collcollate')) AS definition
FROM pg_collation c JOIN own_schemas s ON s.oid = collnamespace, to_jsonb(c) j
WHERE collprovider = 'i' AND NOT collisdeterministic AND prefix = '' AND j ->> 'collicurules' IS NULL
  AND (SELECT count(*) FROM pg_collation WHERE collname = c.collname) = 1 ORDER BY c.oid;

-- name: types
SELECT t.oid::bigint, prefix || typname AS name, typname AS bare, format_type(t.oid, NULL) AS spelt,
  CASE typtype WHEN 'e' THEN
    format('TYPE %s AS ENUM (%s)', format_type(t.oid, NULL), (
      SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder)
      FROM pg_enum WHERE enumtypid = t.oid))
  ELSE concat_ws(' ', 'DOMAIN', format_type(t.oid, NULL), 'AS', format_type(typbasetype, typtypmod),
    (SELECT 'COLLATE ' || quote_ident(collname) FROM pg_collation
     WHERE oid = typcollation AND collname <> 'default'),
    'DEFAULT ' || pg_get_expr(typdefaultbin, 0), CASE WHEN typnotnull THEN 'NOT NULL' END,
    (SELECT string_agg(format('CONSTRAINT %I CHECK (%s)', conname, pg_get_expr(conbin, 0)),
                       ' ' ORDER BY oid)
     FROM pg_constraint WHERE contypid = t.oid AND contype = 'c'))
  END AS definition
FROM pg_type t JOIN own_schemas s ON s.oid = typnamespace
WHERE typtype IN ('e', 'd') AND t.oid NOT IN (TABLE of_extensions) ORDER BY t.oid;

-- name: sequences
SELECT r.oid::bigint, name, relname AS bare, spelt, format_type(seqtypid, NULL) AS type,
  seqstart AS start, seqincrement AS step, seqmin AS lowest, seqmax AS highest, seqcycle AS cycles,
  d.refobjid::bigint AS identity_table, d.refobjsubid AS identity_column
FROM own_relations r JOIN pg_sequence ON seqrelid = r.oid
LEFT JOIN pg_depend d ON (classid, objid, deptype) = ('pg_class'::regclass, r.oid, 'i')
ORDER BY r.oid;

-- Those of `public` come first, and so keep their names on targets that have one schema.
-- name: relations
SELECT r.oid::bigint, name, relname AS bare, spelt, relkind::text AS kind, root::bigint,
  relrowsecurity AS has_policies, relrowsecurity AND relforcerowsecurity AS binds_owner,
  (SELECT min(oid)::bigint FROM pg_policy WHERE polrelid = r.oid) AS first_policy,
  relkind = 'r' AND r.oid IN (
    SELECT inhparent FROM pg_inherits EXCEPT SELECT inhparent FROM old_partitions) AS is_inherited,
  CASE WHEN relispartition THEN coalesce(pg_get_partition_constraintdef(r.oid), 'true') END AS bounds,
  CASE WHEN relkind IN ('v', 'm') THEN rtrim(pg_get_viewdef(r.oid), ';') END AS query,
  (SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
   WHERE attrelid = r.oid AND relkind IN ('v', 'm') AND attnum > 0) AS labels,
  ARRAY(SELECT DISTINCT refobjid::bigint FROM pg_rewrite w JOIN pg_depend ON objid = w.oid
        WHERE ev_class = r.oid AND rulename = '_RETURN' AND refobjid <> r.oid
          AND (classid, refclassid) = ('pg_rewrite'::regclass, 'pg_class'::regclass)) AS reads
FROM own_relations r WHERE relkind <> 'S' ORDER BY prefix <> '', r.oid;

-- name: columns
SELECT attrelid::bigint AS table, attnum AS number, attname AS name, quote_ident(attname) AS spelt,
  format_type(atttypid, atttypmod) AS type, attnotnull AS required,
  attidentity::text AS identity, attgenerated <> '' AS is_generated,
  pg_get_expr(adbin, adrelid) AS formula, d.oid::bigint AS formula_oid,
  (SELECT quote_ident(collname) FROM pg_collation c JOIN pg_type t ON t.oid = atttypid
   WHERE c.oid = attcollation AND attcollation <> typcollation) AS collation
FROM pg_attribute JOIN own_relations r ON r.oid = attrelid
LEFT JOIN pg_attrdef d ON (adrelid, adnum) = (attrelid, attnum)
WHERE relkind IN ('r', 'p') AND attnum > 0 AND NOT attisdropped ORDER BY attnum;

-- name: constraints
SELECT c.oid::bigint, conrelid::bigint AS table, root::bigint, conname AS name,
  quote_ident(conname) AS spelt, contype::text AS kind,
  pg_get_constraintdef(c.oid) AS definition
FROM pg_constraint c JOIN own_relations r ON r.oid = conrelid
WHERE contype IN ('p', 'u', 'c', 'f', 'x') AND conparentid = 0 AND (conislocal OR root = r.oid)
ORDER BY contype <> 'p', c.oid;

-- name: indexes
SELECT i.oid::bigint, indrelid::bigint AS table, root::bigint, i.relname AS name,
  indisunique AS is_unique, pg_get_indexdef(i.oid) AS definition
FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN own_relations r ON r.oid = indrelid
WHERE r.relkind IN ('r', 'p') AND NOT i.relispartition AND NOT EXISTS (
  SELECT FROM pg_constraint WHERE conindid = i.oid AND contype IN ('p', 'u', 'x'))
ORDER BY i.oid;

-- name: triggers
SELECT t.oid::bigint, tgrelid::bigint AS table, root::bigint, r.spelt AS table_spelt, tgname AS name,
  quote_ident(tgname) AS spelt, tgtype AS flags, tgenabled::text AS mode, tgparentid <> 0 AS is_clone,
  coalesce(s.prefix, '') || proname AS function, pg_get_triggerdef(t.oid) AS definition, tgargs,
  ARRAY(SELECT attname::text FROM pg_attribute
        WHERE attrelid = tgrelid AND attnum = ANY (tgattr)) AS columns
FROM pg_trigger t JOIN own_relations r ON r.oid = tgrelid JOIN pg_proc p ON p.oid = tgfoid
LEFT JOIN own_schemas s ON s.oid = pronamespace
WHERE NOT tgisinternal OR tgparentid <> 0 AND tgconstraint = 0 ORDER BY tgname;

-- name: rules
SELECT w.oid::bigint, root::bigint, rulename AS name, ev_enabled::text AS mode,
  (ARRAY['SELECT', 'UPDATE', 'INSERT', 'DELETE'])[ev_type::text::int] AS event
FROM pg_rewrite w JOIN own_relations r ON r.oid = ev_class WHERE relkind IN ('r', 'p');

-- name: functions
SELECT p.oid::bigint, prefix || proname AS name, proname AS bare, proretset AS returns_set,
  format_type(prorettype, NULL) AS result, lanname AS language, proisstrict AS strict,
  provolatile::text AS volatility, coalesce(pg_get_function_sqlbody(p.oid), prosrc) AS body,
  prokind = 'f' AND provariadic = 0 AND NOT EXISTS (
    SELECT FROM unnest(proconfig) AS setting
    WHERE setting !~ '^search_path=((public|pg_catalog|pg_temp|"")(, |$))*$') AS is_plain,
  ARRAY(SELECT ARRAY[coalesce(proargmodes[n], 'i')::text, coalesce(proargnames[n], ''),
                     format_type(type, NULL), pg_get_function_arg_default(p.oid, n::int)]
        FROM unnest(coalesce(proallargtypes, proargtypes::oid[])) WITH ORDINALITY AS a (type, n)
        ORDER BY n) AS arguments
FROM pg_proc p JOIN own_schemas s ON s.oid = pronamespace JOIN pg_language l ON l.oid = prolang
WHERE p.oid NOT IN (TABLE of_extensions) ORDER BY p.oid;

-- Those of extensions, the schema's composites and ranges, and built-in shapes and ranges.
-- name: other_types
SELECT coalesce(prefix, '') || typname AS name
FROM pg_type t LEFT JOIN own_schemas s ON s.oid = typnamespace LEFT JOIN pg_class c ON c.oid = typrelid
WHERE typcategory <> 'A' AND coalesce(relkind, 'c') = 'c' AND CASE
  WHEN s.oid IS NULL THEN typcategory IN ('G', 'R') OR typname IN ('macaddr8', 'pg_lsn')
  ELSE typtype NOT IN ('e', 'd') OR t.oid IN (TABLE of_extensions) END;

-- Those that touch only their arguments. Of the volatile, only some that are random are known to.
-- tablefunc runs the text that it is given, and isn_weak sets an option.
-- name: extension_functions
SELECT prefix || proname AS name
FROM pg_proc p JOIN own_schemas s ON s.oid = pronamespace
JOIN pg_depend ON (classid, objid, deptype) = ('pg_proc'::regclass, p.oid, 'e')
JOIN pg_extension e ON e.oid = refobjid
WHERE prokind = 'f' AND extname <> 'tablefunc' AND proname <> 'isn_weak'
GROUP BY 1 HAVING bool_and(provolatile <> 'v' OR extname IN ('pgcrypto', 'uuid-ossp'));

-- Columns of citext that nothing but a query compares: no primary, foreign or partition key, no
-- generated column, and no trigger.
-- name: caseless_columns
SELECT r.name AS table, attname AS name
FROM pg_attribute JOIN own_relations r ON r.oid = attrelid JOIN pg_type t ON t.oid = atttypid
WHERE typname = 'citext' AND t.oid IN (TABLE of_extensions) AND relkind = 'r' AND attgenerated = ''
  AND NOT EXISTS (
    SELECT FROM pg_constraint WHERE contype IN ('p', 'f') AND (
      conrelid = r.oid AND attnum = ANY (conkey) OR confrelid = r.oid AND attnum = ANY (confkey)))
  AND NOT EXISTS (
    SELECT FROM pg_trigger g JOIN pg_proc p ON p.oid = tgfoid WHERE tgrelid = r.oid
      AND strpos(lower(prosrc || pg_get_triggerdef(g.oid)), lower(attname)) > 0)
  AND NOT EXISTS (
    SELECT FROM pg_attribute other JOIN pg_attrdef ON (adrelid, adnum) = (other.attrelid, other.attnum)
    WHERE adrelid = r.oid AND other.attgenerated <> ''
      AND strpos(pg_get_expr(adbin, adrelid), pg_attribute.attname) > 0)
ORDER BY r.oid, attnum;
