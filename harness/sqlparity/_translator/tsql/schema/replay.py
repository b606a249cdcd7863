"""A T-SQL script, with its system procedures and what surrounds its definitions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import RefusalError, SqlParityError
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._core.types import INTEGER_BITS
from sqlparity._syntax import statements as tree
from sqlparity._syntax.clients.steps import ClientScript
from sqlparity._syntax.statements import Name, Span
from sqlparity._syntax.tsql import routines
from sqlparity._syntax.tsql import schema_statements as own
from sqlparity._syntax.tsql import statements as code
from sqlparity._syntax.tsql.parser import Parser
from sqlparity._translator.common.schema.definitions import WRITES, Definition
from sqlparity._translator.common.values import Value
from sqlparity._translator.tsql.schema.tables import Tables

_QUIET = (code.Print, code.RaiseError, code.Throw, code.Wait, code.Label, code.DeclareTable)
_PASSED = (own.Inert, own.CreatePrincipal)
_PASSED_PROCEDURES = re.compile(
    r"sp_(dboption|db_vardecimal_storage_format|fulltext_\w+|changedbowner|configure|updatestats"
    r"|(add|drop)(srv)?(role|rolemember|user|login)|grant(dbaccess|login)|defaultdb|tableoption"
    r"|recompile|dbcmptlevel|settriggerorder|help\w*|dropextendedproperty)"
)
_PROPERTY = ("name", "value", *(f"level{n}{it}" for n in range(3) for it in ("type", "name")))
_PARAMETERS = {
    "sp_addextendedproperty": _PROPERTY,
    "sp_updateextendedproperty": _PROPERTY,
    "sp_rename": ("objname", "newname", "objtype"),
    "sp_addtype": ("typename", "phystype", "nulltype"),
    "sp_refreshview": ("viewname",),
    "sp_executesql": ("stmt",),
    "sp_msforeachtable": ("command1",),
}
_DATES = r"'\s*\d{1,4}[-/.]\d|\bISDATE\b|\b(CAST|CONVERT|PARSE)\b[^;]*DATE|DATENAME|FORMAT"
_NULL_TESTS = r"[=>]\s*NULL\b|\bNULL\s*[=<!]|\bWHEN\s+NULL\b|\bIN\s*\([^)]*\b(NULL|SELECT)\b|@|:\w"
_ISO_CASTS = re.compile(r"(?i)CAST\(N?'\d{4}-\d\d-\d\dT[\d:.]+' AS \w+\)")


class _QuickParser(Parser):
    """Leaves `INSERT ... VALUES` unread until somebody wants it."""

    def insert_execution(self) -> tree.QueryOrWrite | code.InsertExecute | None:  # type: ignore[override]
        start = self.position
        if self.take("INSERT"):
            self.skip(("VALUES", "SELECT", "EXEC", "EXECUTE", "DEFAULT", ";"))
            if self.take("VALUES"):
                self.separated(lambda: self.enclosed(self.skip))
                span = self.since(start)
                body = tree.Expression(span, lambda: self._write_at(start))
                return tree.QueryOrWrite(span, "INSERT", body)
        self.position = start
        return super().insert_execution()

    def _write_at(self, start: int) -> exp.Expr:
        before, self.position = self.position, start
        try:
            return self.query_or_write()
        finally:
            self.position = before


class TsqlReplay(Tables):
    target = Target.TSQL
    usual_settings = (
        ("ANSI_NULLS", "ON", _NULL_TESTS),
        ("ANSI_DEFAULTS", "ON", "."),
        ("QUOTED_IDENTIFIER", "ON", '"'),
        ("CONCAT_NULL_YIELDS_NULL", "ON", r"\+"),
        ("ANSI_WARNINGS", "ON", "."),
        ("NUMERIC_ROUNDABORT", "OFF", "."),
        ("ROWCOUNT", "0", "."),
        ("FMTONLY", "OFF", "."),
        ("DATEFIRST", "7", "DATEPART|DATENAME|DATEFIRST|DATETRUNC"),
        ("DATEFORMAT", "MDY", _DATES),
        ("LANGUAGE", "US_ENGLISH|ENGLISH", f"{_DATES}|DATEPART|DATEFIRST"),
    )
    stored_settings = ("ANSI_NULLS", "QUOTED_IDENTIFIER")

    def __init__(self, version: int) -> None:
        super().__init__(version)
        self.own_schemas.add("dbo")
        self._undoable: list[str] = []
        self._in_use = ""
        self._with_tables: set[str] = set()

    def run(self, script: ClientScript) -> None:
        super().run(script)
        for table in self.of_kind("table"):
            if table.takes_identity:
                self.restart(table)
        if len(names := sorted(self._with_tables - {""})) > 1:
            # Their names have been taken for those of one, so no table can be trusted.
            why = f"the script makes tables in several databases ({', '.join(names)})"
            for each in self.of_kind("table"):
                each.refusal = RefusalError(f"{why}; give each a topic of its own", each.place)

    def create(self, kind: str, name: Name, *, replaces: bool = False) -> Definition:
        if kind == "table" and not name.text.startswith("#"):
            database = name.owner and name.owner.owner
            self._with_tables.add(self.folded(database) if database else self._in_use)
        return super().create(kind, name, replaces=replaces)

    def unaffected(self, text: str) -> str:
        return _ISO_CASTS.sub("", text)

    def bounded(self, said: dict[str, int], counter: Value) -> dict[str, int]:
        """Its bounds are those of its type, and it starts at one of them."""
        bits, digits = INTEGER_BITS.get(counter.held.kind), counter.held.precision or 0
        most = 2 ** (bits - 1) - 1 if bits else 10**digits - 1
        low, high = (0, 255) if counter.type.name == "tinyint" else (-most - bool(bits), most)
        only_rises = (
            "START WITH" in said and "CYCLE" not in said and said.get("INCREMENT BY", 1) > 0
        )
        return ({} if only_rises else {"MINVALUE": low}) | {"MAXVALUE": high} | said

    def statements(self, source: SourceText) -> Iterator[tree.Statement]:
        """After what cannot be read, go on at the next definition that starts a line."""
        try:
            parser = _QuickParser(source, self.version)
        except SqlParityError as error:
            self.lose_unread(source, Span(0, len(source.text), source.origin), error)
            return
        while not parser.done:
            start = parser.position
            try:
                for statement in parser.statements():
                    start = parser.position
                    yield statement
            except SqlParityError as error:
                parser.position = _next_definition(parser, start)
                self.lose_unread(source, parser.since(start), error)

    def apply(self, statement: tree.Statement) -> None:
        is_switch = isinstance(statement, code.SetOptions) and "NOEXEC" in statement.names
        if self.settings.get("NOEXEC") == "ON" and not is_switch:
            return
        if self._undoable and not code.parts_of(statement):
            self._undoable.append(self.origin.text)
        match statement:
            case tree.CreateTable() if statement.name.text.startswith("#"):
                self.create_refused("table", statement.name, "it is temporary")
            case tree.QueryOrWrite(verb="SELECT" | "WITH"):
                self._query(statement)
            case _:
                super().apply(statement)

    def _query(self, statement: tree.QueryOrWrite) -> None:
        query = statement.body.read()
        if into := query.find(exp.Into):
            name = self.name_of(into.this)
            if self.doubt or name.text.startswith("#"):
                self.create_refused("table", name, "it is temporary, or made only on a condition")
            else:
                self.copy_table(name, query)
        elif any(isinstance(it, exp.EQ) for it in query.expressions):
            for each in query.find_all(exp.Parameter):
                self.assign(each.name, self.default_sought(query))
        else:
            self.act()

    def apply_own(self, statement: tree.Statement) -> None:
        changes = {
            own.AlterTable: self.alter_table,
            own.RedefineColumn: self.redefine_column,
            own.SwitchConstraints: self.switch_constraints,
            own.AlterIndex: self.alter_index,
            own.DropIndexes: self.drop_indexes,
            own.Transfer: self.transfer,
            own.DefineDatabase: self._database,
            own.IdentityInsert: self._identity_insert,
            code.SetOptions: self._set,
            code.Execute: self._execute,
            code.Transaction: self._transaction,
            routines.CreateTrigger: self._trigger,
            routines.SwitchTriggers: self._switch_triggers,
            tree.Drop: self._drop,
        }
        if change := changes.get(type(statement)):
            change(statement)  # type: ignore[operator]
        elif isinstance(statement, _PASSED):
            self.pass_over()
        elif not isinstance(statement, _QUIET):
            self._apply_rarer(statement)

    def _apply_rarer(self, statement: tree.Statement) -> None:
        match statement:
            case tree.Declare() | tree.Assign():
                for each in getattr(statement, "variables", [statement]):
                    self.assign_text(each.name.text, each.value)
            case own.CreateSchema():
                self.schemas[self.folded(statement.name)] = statement.name.text
            case own.CreateSynonym():
                self.create_synonym(statement.name, statement.base)
            case tree.CreateDomain():
                says = [it for it in statement.options if isinstance(it, tree.Nullability)]
                required = any(not it.allows_null for it in says)
                self.create_alias(statement.name, statement.type, required=required)
            case own.CreateTableType():
                self.create_refused("type", statement.name, "it is of tables")
            case code.CreateProcedure():
                self.create_refused("procedure", statement.name)
            case routines.CreateFunction():
                self.create_refused("function", statement.name)
            case code.ExecuteText():
                parts = [self.constant_text(part.read()) for part in statement.parts]
                self.run_dynamic(None if None in parts else "".join(map(str, parts)))
            case code.Return() | code.Jump():
                self.leave(is_certain=isinstance(statement, code.Return))
            case own.BulkInsert():
                self.act("BULK INSERT", self.relation(statement.table))
            case own.CheckIdentity():
                self.act("DBCC CHECKIDENT") if statement.reseeds else self.pass_over()
            case _:
                self.lose_statement()

    def _drop(self, statement: tree.Drop) -> None:
        kind = statement.kind.lower()
        if kind == "database" and {*map(self.folded, statement.names)} & self.databases:
            self.objects.clear()
            self.actions.clear()
            self._with_tables -= {*map(self.folded, statement.names)}
        if kind in ("database", "user", "role", "login", "schema"):
            self.pass_over()
        else:
            self.drop(kind, statement.names, if_present=True)

    def _database(self, statement: own.DefineDatabase) -> None:
        if statement.name and statement.verb == "USE":
            self._in_use = self.folded(statement.name)
            self.databases.add(self._in_use)
        for option in statement.options:
            if option.starts("COLLATE"):
                self.collation = self.origin.source.text[: option.span.end].split()[-1].strip("[]")
        self.pass_over()

    def _identity_insert(self, statement: own.IdentityInsert) -> None:
        if table := self.relation(statement.table):
            table.takes_identity = statement.is_on
            if not statement.is_on:
                self.restart(table)

    def _set(self, statement: code.SetOptions) -> None:
        """A script that doubtfully stops itself is taken not to, since it is meant to work."""
        value = statement.value if isinstance(statement.value, str) else "?"
        for name in statement.names:
            if name != "NOEXEC" or not self.doubt:
                self.set_option(name, value)
        self.pass_over()

    def _transaction(self, statement: code.Transaction) -> None:
        if self.doubt or statement.verb == "SAVE":
            return
        for text in self._undoable if statement.verb == "ROLLBACK" else ():
            self.lose(text, "a ROLLBACK", statement.place)
        self.end_transaction(undoes=statement.verb == "ROLLBACK")
        self._undoable = [""] if statement.verb == "BEGIN" else []

    def _trigger(self, statement: routines.CreateTrigger) -> None:
        table = statement.table
        name = replace(statement.name, owner=table.owner) if table else statement.name
        self.create_trigger(name, table, statement.events or WRITES)

    def _switch_triggers(self, statement: routines.SwitchTriggers) -> None:
        table = self.relation(statement.table) if statement.table else None
        for trigger in self.triggers_of(table) if table else ():
            if not statement.names or trigger.key[1] in map(self.folded, statement.names):
                trigger.is_enabled = statement.enables or bool(self.doubt and trigger.is_enabled)

    def _execute(self, call: code.Execute) -> None:
        if not isinstance(call.procedure, Name):
            self.run_dynamic(None)
            return
        name = self.folded(call.procedure)
        given = self._arguments(call, _PARAMETERS.get(name, ()))
        if _PASSED_PROCEDURES.fullmatch(name):
            self.pass_over()
        elif name == "sp_executesql":
            self.run_dynamic(given.get("stmt") or given.get("statement"))
        elif name == "sp_msforeachtable" and len(call.arguments) == 1 and given.get("command1"):
            for table in self.of_kind("table"):
                self.run_dynamic(given["command1"].replace("?", table.written))
        elif name == "sp_refreshview":
            if not self.doubt and (view := self.find(self.name_in(given.get("viewname", "")))):
                view.made_at = view.reshaped_at = self.count
        elif name.endswith("extendedproperty"):
            self._describe(given)
        elif name == "sp_addtype" and given.get("phystype") and not self.doubt:
            null = given.get("nulltype", "NULL").upper().replace("NONULL", "NOT NULL")
            self.run_dynamic(f"CREATE TYPE [{given['typename']}] FROM {given['phystype']} {null}")
        elif name == "sp_rename" and {"objname", "newname"} <= given.keys() and not self.doubt:
            self._rename(given)
        elif name.startswith(("sp_", "xp_")) and not self.find(call.procedure):
            self.lose_named(self.origin.text, f"the procedure {name}")
        else:
            self.call(call.procedure)

    def _arguments(self, call: code.Execute, parameters: tuple[str, ...]) -> dict[str, str]:
        """Return the arguments that are constant text, by their parameters' names."""
        given = {}
        for position, each in enumerate(call.arguments):
            names = [each.name.text.lstrip("@").lower()] if each.name else parameters[position:]
            if names and each.value and (text := self.constant_text(each.value.read())) is not None:
                given[names[0]] = text
        return given

    def _describe(self, given: dict[str, str]) -> None:
        parts = (given.get("level0name", "dbo"), given.get("level1name"))
        found = self.relation(self.name_in(".".join(f"[{part}]" for part in parts)))
        is_description = given.get("name", "").lower() in ("ms_description", "description")
        if found and is_description and given.get("level2type", "").upper() in ("", "COLUMN"):
            found.descriptions[given.get("level2name", "").lower()] = given.get("value", "")
        else:
            self.pass_over()

    def _rename(self, given: dict[str, str]) -> None:
        old, kind = self.name_in(given["objname"]), given.get("objtype", "").upper()
        new = Name(old.span, given["newname"])
        table = self.relation(old.owner) if old.owner else None
        if kind in ("", "OBJECT") and (found := self.find(old) or self.find(old, "trigger")):
            self.rename(found, (found.key[0], self.folded(new)), found.schema, new.text)
        elif table and kind in ("", "COLUMN") and (column := table.column(self.folded(old))):
            self.rename_column(table, column, new)
        elif rule := self.rule_named(old, table):
            rule.name, rule.key = new.text, self.folded(new)
        else:
            self.lose_named(self.origin.text, "this sp_rename")


def _next_definition(parser: Parser, start: int) -> int:
    """The end of a routine or of a guarded statement is not known, and so is the batch's."""
    words = [token.word for token in parser.tokens[start:]]
    is_plain = words[:1] == ["INSERT"] or ({"TABLE", "INDEX"} & {*words[1:4]} and words[0] != "IF")
    for offset, word in enumerate(words if is_plain else ()):
        opens = word in ("CREATE", "INSERT") or words[offset : offset + 2] == ["ALTER", "TABLE"]
        if offset and (opens or word in ("IF", "BEGIN", "WHILE")):
            return start + offset
    return len(parser.tokens)
