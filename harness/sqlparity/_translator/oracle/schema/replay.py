"""An Oracle script, with its blocks and what surrounds its definitions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from sqlglot import exp

from sqlparity._core.errors import SqlParityError
from sqlparity._core.source_text import SourceText
from sqlparity._core.targets import Target
from sqlparity._syntax import procedural as code
from sqlparity._syntax import statements as tree
from sqlparity._syntax.lexer import tokens
from sqlparity._syntax.oracle import triggers, units
from sqlparity._syntax.oracle.parser import Parser
from sqlparity._syntax.oracle.schema import nodes
from sqlparity._syntax.oracle.schema.headings import UNSEEN
from sqlparity._syntax.statements import Name, Span
from sqlparity._translator.oracle.schema.tables import Tables

_QUIET = (code.Nothing, code.Raise, code.Pragma, code.Savepoint, code.Exit)
_PASSED_CALLS = re.compile(r"(?i)(sys\.)?(dbms_(stats|output|utility\.compile)|raise_application)")
_COMMITTING = re.compile(r"(?i)(CREATE|DROP|ALTER\s+TABLE)\s")
_DATES = r"'\s*\d{1,4}[-/. ]\w+[-/. ]\d|TO_(CHAR|DATE|TIMESTAMP)\s*\([^,()]*(\([^()]*\))?\)|\|\|"
_MASKS = re.compile(r"(?i)TO_(DATE|TIMESTAMP)\s*\(\s*'[^']*'\s*,\s*'(?![^']*(MON|DAY|DY))[^']*'")
_WORDS = r"TO_(CHAR|DATE|TIMESTAMP)|NEXT_DAY|'\s*\d{1,2}-[A-Z]{3}"


class _QuickParser(Parser):
    """Leaves an INSERT of a block unread until somebody wants it."""

    def sql_part(self, read: Callable[[], exp.Expr], ending: str) -> tree.Expression:
        start, whole = self.position, super().sql_part
        if not self.at("INSERT"):
            return whole(read, ending)
        self.skip((";",))

        def later() -> exp.Expr:
            self.position = start
            return whole(read, ending).read()

        return tree.Expression(self.since(start), later)


class OracleReplay(Tables):
    target = Target.ORACLE
    keys_take_all_null = True
    usual_settings = (
        ("NLS_LANGUAGE", "AMERICAN|ENGLISH", _WORDS),
        ("NLS_DATE_LANGUAGE", "AMERICAN|ENGLISH", _WORDS),
        ("NLS_TERRITORY", "AMERICA", rf"{_DATES}|{_WORDS}|TO_NUMBER|TRUNC|ROUND"),
        ("NLS_TIMESTAMP_TZ_FORMAT", "", _DATES),
        ("NLS_NUMERIC_CHARACTERS", r"\.,", r"TO_(CHAR|NUMBER)|\|\||'[-\d.,]+'"),
        ("NLS_SORT", "BINARY", r"ORDER\s+BY|REGEXP|NLS"),
        ("NLS_COMP", "BINARY", "."),
        ("NLS_CALENDAR", "GREGORIAN", "."),
        ("TIME_ZONE", "UTC|[-+]00?:00", r"CURRENT_|LOCAL|ZONE|_TZ|SYSTIMESTAMP"),
    )

    def unaffected(self, text: str) -> str:
        return _MASKS.sub("", text)

    def statements(self, source: SourceText) -> Iterator[tree.Statement]:
        try:
            parser = _QuickParser(source, self.version)
            heading = parser.heading() if parser.at("CREATE", "ALTER", "DROP") else None
            # An export has the index of each LOB, cut short, though Oracle makes it by itself.
            is_lob_index = heading and heading.name and heading.name.text.startswith("SYS_IL")
            read = [] if is_lob_index else [*parser.statements()]
        except SqlParityError as error:
            start = next((it.start for it in tokens(source.text, self.target)), 0)
            self.lose_unread(source, Span(start, len(source.text), source.locate(start)), error)
            return
        if heading and heading.is_conditional and heading.name and heading.verb == "CREATE":
            read = [] if self.find(heading.name) else read
        is_unseen = heading and heading.kind in (UNSEEN, "USER")
        if heading and (heading.verb, heading.kind) == ("DROP", "USER") and heading.name:
            self._drop_user(heading.name)
        yield from (nodes.Mention(it.span) for it in read) if is_unseen else read

    def _drop_user(self, user: Name) -> None:
        schema, _ = self.key_of(replace(user, owner=user))
        self.objects = {key: it for key, it in self.objects.items() if it.key[0] != schema}

    def apply(self, statement: tree.Statement) -> None:
        if _COMMITTING.match(self.origin.text):
            self.end_transaction(undoes=False)
        match statement:
            case tree.CreateTable(temporary=True):
                self.create_refused("table", statement.name, "it is temporary")
            case tree.QueryOrWrite(verb="SELECT") if into := statement.body.read().args.get("into"):
                count = self.guards.number(statement.body.read())
                for variable in into.expressions:
                    self.assign(variable.name, count)
            case tree.Block():
                self._declare(statement)
                super().apply(statement)
            case _:
                super().apply(statement)

    def _declare(self, block: tree.Block) -> None:
        for each in block.declarations:
            if isinstance(each, code.Declaration):
                self.assign_text(each.name.text, each.value)
            elif isinstance(each, units.Subprogram):
                self.lose(self.origin.text, "a local subprogram", each.place)

    def apply_own(self, statement: tree.Statement) -> None:
        match statement:
            case nodes.AlterTable():
                self.alter_table(statement)
            case nodes.Mention():
                self._mention(statement)
            case nodes.AlterSession():
                self._alter_session(statement)
            case nodes.Rename():
                self._rename(statement)
            case nodes.CreateSynonym():
                self._synonym(statement)
            case tree.Drop():
                self._drop(statement)
            case units.CreateUnit():
                self.create_refused(statement.kind.lower(), statement.name)
            case units.DropUnit():
                self.drop(statement.kind.lower(), [statement.name], if_present=True)
            case triggers.DefineTrigger():
                made = self.create_trigger(statement.name, statement.subject, statement.events)
                made.is_enabled = statement.enabled
            case triggers.AlterTrigger():
                self._alter_trigger(statement)
            case _:
                self._apply_code(statement)

    def _apply_code(self, statement: tree.Statement) -> None:
        match statement:
            case code.Commit() | code.Rollback():
                self.end_transaction(undoes=isinstance(statement, code.Rollback) and not self.doubt)
            case code.Execute():
                self.run_dynamic(self.constant_text(statement.text.read()))
            case code.Assignment():
                self.assign_text(statement.target.read().name, statement.value)
            case code.Call() | units.CallRoutine():
                called = re.sub(r"(?i)^CALL\s+", "", self.origin.text)
                if _PASSED_CALLS.match(called):
                    self.pass_over()
                else:
                    self.call(self.name_in(called.partition("(")[0]))
            case code.Loop() | code.ForRange() | code.ForRows() | code.ForCursor():
                self.follow_inner(statement.body, "a loop")
            case code.Return() | code.GoTo():
                self.leave(is_certain=isinstance(statement, code.Return))
            case units.CompileUnit() | code.SetTransaction() | code.SetConstraints():
                self.pass_over()
            case code.Raise() if not self.doubt:
                self.act("RAISE")
            case _ if not isinstance(statement, _QUIET):
                self.lose_statement()

    def _mention(self, mention: nodes.Mention) -> None:
        words, name = [*tokens(self.origin.text, self.target)], mention.name
        if words[0].word != "COMMENT" or not name:
            self.pass_over()
            return
        table, key = (name, "") if mention.kind == "TABLE" else (name.owner, self.folded(name))
        if found := table and self.relation(table):
            text = SourceText(words[-1].text, mention.place)
            found.descriptions[key] = Parser(text, self.version).string().name

    def _alter_session(self, statement: nodes.AlterSession) -> None:
        for setting in statement.settings:
            if setting.name != "CURRENT_SCHEMA":
                self.set_option(setting.name, setting.value.upper())
                continue
            self.current = Name(setting.span, setting.value, True)
            if not self.objects:
                self.own_schemas.clear()
            self.own_schemas |= set() if self.own_schemas else {setting.value}
        self.pass_over()

    def _rename(self, statement: nodes.Rename) -> None:
        new = self.folded(statement.new_name)
        if statement.kind != "INDEX":
            found = self.existing(statement.name, "table", "view", "sequence", "synonym")
            self.rename(found, (found.key[0], new), found.schema, new)
        elif rule := self.rule_named(statement.name):
            rule.name = rule.key = new

    def _synonym(self, statement: nodes.CreateSynonym) -> None:
        """A public one is seen only where the script's own user has nothing of its name."""
        name = replace(statement.name, owner=None) if statement.public else statement.name
        if statement.public and self.find(name):
            self.pass_over()
        else:
            self.create_synonym(name, statement.target)

    def _drop(self, statement: tree.Drop) -> None:
        kind, name = statement.kind.lower().removeprefix("public "), statement.names[0]
        if kind != "index":
            self.drop(kind, [name], if_present="IF" in self.origin.text.upper().split())
            return
        for table in self.of_kind("table"):
            indexes = [it for it in table.rules if isinstance(it.node, tree.CreateIndex)]
            for rule in (it for it in indexes if it.key == self.folded(name)):
                self.drop_rule(table, rule)

    def _alter_trigger(self, statement: triggers.AlterTrigger) -> None:
        trigger = self.existing(statement.name, "trigger")
        if statement.verb == "DROP":
            self.remove(trigger)
        elif statement.new_name:
            new = self.folded(statement.new_name)
            self.rename(trigger, (trigger.key[0], new), trigger.schema, new)
        elif statement.verb != "COMPILE":
            trigger.is_enabled = statement.verb == "ENABLE"
