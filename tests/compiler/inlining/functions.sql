CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad');
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE FUNCTION twice(n int) RETURNS int LANGUAGE sql IMMUTABLE RETURN n * 2;
CREATE FUNCTION is_code(text) RETURNS boolean LANGUAGE sql IMMUTABLE AS 'SELECT length($1) < 4';

CREATE TABLE shelves (id int PRIMARY KEY, name varchar(20) NOT NULL);
CREATE TABLE items (
    id int PRIMARY KEY,
    shelf int REFERENCES shelves,
    name varchar(20),
    price numeric(6, 2),
    feeling mood,
    stock int DEFAULT twice(3),
    code varchar(9) CHECK (is_code(code))
);
CREATE TABLE log (line text);
INSERT INTO shelves VALUES (1, 'top'), (2, 'low'), (3, 'bare');
INSERT INTO items (id, shelf, name, price, feeling) VALUES
    (1, 1, 'tea', 2.50, 'glad'), (2, 1, 'jam', 4.25, 'sad'), (3, 2, NULL, NULL, NULL),
    (4, NULL, 'salt', 0.75, 'fine');

CREATE FUNCTION greet(s text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN concat('hello ', s); -- Even to nobody.
END;
$$;
CREATE FUNCTION band(price numeric) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    IF price < 1 THEN RETURN 'cheap';
    ELSIF (CASE WHEN price < 3 THEN true END) THEN RETURN 'fair';
    END IF;
    RETURN price::int;
END $$;
CREATE FUNCTION kind(int) RETURNS text LANGUAGE sql RETURN 'int';
CREATE FUNCTION kind(numeric) RETURNS text LANGUAGE sql RETURN 'numeric';
CREATE FUNCTION kind(text) RETURNS text LANGUAGE sql RETURN 'text';
CREATE FUNCTION kind(mood) RETURNS text LANGUAGE sql RETURN 'mood';
CREATE FUNCTION scaled(x int, by int DEFAULT 10, plus int DEFAULT 0) RETURNS int
    LANGUAGE sql AS 'SELECT x * scaled.by + $3';
CREATE FUNCTION or_none(s text) RETURNS text LANGUAGE sql STRICT RETURN coalesce(s, 'none');
CREATE FUNCTION half(n numeric) RETURNS numeric LANGUAGE sql RETURN round(n / 2, 2);
CREATE FUNCTION billions(n bigint) RETURNS bigint LANGUAGE sql RETURN n * 1000000000;
CREATE FUNCTION whole(n numeric) RETURNS int LANGUAGE sql AS 'SELECT n';
CREATE FUNCTION one() RETURNS int LANGUAGE sql RETURN 1;
CREATE FUNCTION cheer(m mood) RETURNS mood LANGUAGE sql
    AS $$ SELECT CASE WHEN m < 'fine' THEN 'fine' ELSE m END $$;
CREATE FUNCTION round(x float8, digits int) RETURNS numeric LANGUAGE sql
    RETURN round(x::numeric, digits);
CREATE FUNCTION dearest(of_shelf int) RETURNS text LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT name FROM items WHERE shelf = of_shelf ORDER BY price DESC;
END;
CREATE FUNCTION held(int) RETURNS bigint LANGUAGE sql STABLE
    AS 'SELECT count(*) FROM items WHERE shelf = $1';
CREATE FUNCTION hidden(shelf int) RETURNS bigint LANGUAGE sql
    AS 'SELECT count(*) FROM items WHERE shelf = shelf';
CREATE FUNCTION name_of(int) RETURNS text LANGUAGE sql AS 'SELECT name FROM items WHERE id = $1';
CREATE FUNCTION sorted_by(int) RETURNS int LANGUAGE sql
    AS 'SELECT id FROM items ORDER BY $1, id DESC';
CREATE FUNCTION next_id() RETURNS int LANGUAGE sql AS 'SELECT max(id) + 1 FROM items';
CREATE FUNCTION summary(int) RETURNS text LANGUAGE sql STABLE
    RETURN greet(dearest($1)) || twice(held($1)::int);
CREATE FUNCTION on_shelf(s int) RETURNS SETOF items LANGUAGE sql STABLE
    AS 'SELECT * FROM items WHERE shelf = s ORDER BY id';
CREATE FUNCTION ids_up_to(n int) RETURNS SETOF bigint LANGUAGE sql STRICT
    AS 'SELECT id FROM items WHERE id <= coalesce(n, 9)';
CREATE FUNCTION top(n int) RETURNS TABLE (label text, cost int) LANGUAGE sql STABLE
    AS 'SELECT name, price FROM items ORDER BY price DESC NULLS LAST LIMIT n';
CREATE FUNCTION named() RETURNS TABLE (number int, label varchar) LANGUAGE plpgsql AS $$
BEGIN RETURN QUERY SELECT s.id, s.name FROM shelves s; END $$;
CREATE FUNCTION item(n int) RETURNS items LANGUAGE sql STABLE AS 'SELECT * FROM items WHERE id = n';
CREATE FUNCTION "One"() RETURNS int LANGUAGE sql RETURN 11;
CREATE VIEW banded AS SELECT id, band(price), held(shelf) AS neighbours FROM items;

CREATE FUNCTION factorial_of(n int) RETURNS int LANGUAGE sql
    AS 'SELECT CASE WHEN n < 2 THEN 1 ELSE n * factorial_of(n - 1) END';
CREATE FUNCTION same(x float8) RETURNS boolean LANGUAGE sql RETURN x = x;
CREATE FUNCTION is_small(x float8) RETURNS boolean LANGUAGE sql RETURN x < 2;
CREATE FUNCTION first_of(a int, b int) RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN a; END';
CREATE FUNCTION checked(n positive) RETURNS int LANGUAGE sql RETURN n;
CREATE FUNCTION logged(s text) RETURNS text LANGUAGE sql
    AS 'INSERT INTO log VALUES (s) RETURNING line';
CREATE FUNCTION counted(n int) RETURNS int LANGUAGE plpgsql AS $$
DECLARE total int := n; BEGIN RETURN total; END $$;
CREATE FUNCTION matches(s text) RETURNS boolean LANGUAGE sql RETURN to_tsvector(s) @@ to_tsquery('t');
CREATE FUNCTION times_items(n int) RETURNS bigint LANGUAGE sql AS 'SELECT sum(n) FROM items';
CREATE FUNCTION unclear(shelf int) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN RETURN (SELECT count(*) FROM items WHERE shelf = 1); END $$;
CREATE AGGREGATE total(int) (SFUNC = int4pl, STYPE = int);
CREATE FUNCTION eightfold(n int) RETURNS int LANGUAGE sql RETURN n + n + n + n + n + n + n + n;
CREATE FUNCTION huge(n int) RETURNS int LANGUAGE sql RETURN eightfold(eightfold(eightfold(eightfold(n))));
CREATE FUNCTION pair_0(n int) RETURNS int LANGUAGE sql RETURN n;
DO $$ BEGIN
    FOR level IN 1..10 LOOP
        EXECUTE format(
            'CREATE FUNCTION pair_%s(n int) RETURNS int LANGUAGE sql RETURN pair_%s(pair_%2$s(n))',
            level, level - 1);
    END LOOP;
END $$;
CREATE FUNCTION relay(n int) RETURNS int LANGUAGE sql RETURN counted(n);
CREATE FUNCTION far(n int) RETURNS int LANGUAGE sql RETURN relay(n);
CREATE VIEW recounted AS SELECT counted(1);
CREATE TABLE tallies (n bigint DEFAULT held(1));
CREATE FUNCTION fair() RETURNS SETOF banded LANGUAGE sql
    AS $$ SELECT * FROM banded WHERE band = 'fair' $$;
CREATE VIEW upcoming AS SELECT next_id() AS id;
CREATE VIEW still_upcoming AS SELECT id FROM upcoming;
CREATE FUNCTION soon() RETURNS int LANGUAGE sql STABLE AS 'SELECT id FROM upcoming';

CREATE SCHEMA yard;
CREATE TYPE yard.size AS ENUM ('small', 'big');
CREATE TABLE yard.items (id int, size yard.size);
INSERT INTO yard.items VALUES (7, 'big'), (8, 'small');
CREATE FUNCTION yard.of_size(s yard.size) RETURNS SETOF yard.items LANGUAGE sql STABLE
    AS 'SELECT * FROM yard.items WHERE size >= s';
CREATE FUNCTION yard.last_id() RETURNS int LANGUAGE sql
    AS $$ SELECT max(id) FROM yard.of_size('small') $$;

CREATE FUNCTION reverse(s varchar) RETURNS text LANGUAGE sql RETURN 'mine';
CREATE FUNCTION many(VARIADIC n int[]) RETURNS text LANGUAGE sql RETURN 'integers';
CREATE FUNCTION many(a numeric, b numeric) RETURNS text LANGUAGE sql RETURN 'numerics';
CREATE FUNCTION has_flag(mask BIT(4), place int) RETURNS bool LANGUAGE sql RETURN get_bit(mask, place) = 1;
