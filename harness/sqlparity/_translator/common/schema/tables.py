"""CREATE TABLE, with its constraints and indexes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sqlparity._core.errors import RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._core.types import Kind
from sqlparity._syntax import statements as tree
from sqlparity._translator.breaches import TRAILING_SPACES
from sqlparity._translator.common.forms import read
from sqlparity._translator.common.names import port_name, spelt
from sqlparity._translator.common.schema.columns import complete_columns, unchanging
from sqlparity._translator.common.schema.definitions import Definition, Field, Rule
from sqlparity._translator.common.schema.ports import Names, Port, refusing
from sqlparity._translator.common.text import Sql, chain, enclosed, fits, hanging, sql
from sqlparity._translator.common.values import Value

_MOST_INDEX_COLUMNS = 32
# What stands for NULL in an index, beside a flag that tells it from the value itself.
_STAND_INS = {
    Kind.BOOLEAN: "false",
    **dict.fromkeys((Kind.TEXT, Kind.CHAR, Kind.BYTEA), "' '"),
    **dict.fromkeys((Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ), "'2000-01-01'"),
    **dict.fromkeys((Kind.TIME, Kind.INTERVAL), "'00:00'"),
    Kind.UUID: "'00000000-0000-0000-0000-000000000000'",
}


@dataclass
class Tables:
    """`ports` has every table with its columns declared. A key may `take_one_null` and no more."""

    ports: Mapping[Definition, Port]
    names: Names
    take_one_null: bool
    # What a foreign key may refer to, and whether that is made with its table.
    keys: dict[tuple[Definition | None, frozenset[Field]], bool] = field(default_factory=dict)

    def write(self, port: Port) -> tuple[dict[Field, str], list[Statement]]:
        """Return the lines of the columns and of the constraints, and give the port the rest."""
        lines, constraints = complete_columns(port, self.names), []
        for column in lines:
            limit = port.context.dialect.values.limits(_value(port, column))
            lines[column] += f" CHECK ({limit})" if limit and not column.formula else ""
        for rule in port.definition.rules:
            if rule.is_enabled and not isinstance(rule.node, tree.Reference):
                constraints += self.attempt(port, rule)
            elif not rule.is_enabled:
                port.leave_out(_title(rule), RefusalError("it is disabled", rule.node.place))
        for rule in port.definition.rules:
            if rule.is_enabled and isinstance(rule.node, tree.Reference):
                if self.keys.get(_referred(rule)) and not rule.follows_rows:
                    constraints += self.attempt(port, rule)
                else:
                    port.references.append(rule)
        return lines, constraints

    def write_references(self, port: Port) -> None:
        """Add the foreign keys whose parents came later."""
        for rule in port.references:
            port.last += [_added(port, each.text, rule) for each in self.attempt(port, rule)]

    def attempt(self, port: Port, rule: Rule) -> list[Statement]:
        """Return a constraint's definition, unless it is an index, comes later or is left out."""
        try:
            with refusing(rule.node.place):
                text = self._rule(port, rule)
        except RefusalError as error:
            port.refused_rules[rule] = error
            is_plain = isinstance(rule.node, tree.CreateIndex) and not rule.is_unique
            port.leave_out(_title(rule), error, refuses_writes=not is_plain)
            parent = self.ports.get(rule.parent) if rule.parent else None
            if parent and parent is not port:
                parent.leave_out(
                    f"{_title(rule)} of {port.relation.name}", error, refuses_writes=True
                )
            return []
        if text and rule.follows_rows and not rule.is_unique:
            port.after_rows.append(_added(port, text + " NOT VALID" * rule.has_old_rows, rule))
            return []
        return [Statement(text, rule.node.place)] if text else []

    def _rule(self, port: Port, rule: Rule) -> str:
        node, name = rule.node, port_name(rule.name, port.constraint_names) if rule.name else ""
        if isinstance(node, tree.CreateIndex):
            self._index(port, rule, node)
            return ""
        if isinstance(node, tree.Check):
            if rule.deferral.endswith("DEFERRED"):
                raise port.context.refuse(node, "PostgreSQL cannot defer a check")
            text = f"CHECK {enclosed(port.scope.condition(node.condition.read()).text)}"
        elif isinstance(node, tree.Reference):
            text = self._reference(port, rule, node)
        else:
            values = [_value(port, each) for each in rule.columns]
            name = name and self._index_name(port, rule)
            self._unique(port, rule, values, None)
            self.keys[port.definition, frozenset(rule.columns)] = not rule.deferral
            text = f"{'PRIMARY KEY' if node.primary else 'UNIQUE'} {_listed(values)}"
        text += f" {rule.deferral}" * bool(rule.deferral and not isinstance(node, tree.Check))
        port.constraint_names.add(name)
        line = f"CONSTRAINT {spelt(name)} {text}" if name else text
        return (
            line
            if fits(line) or not name or "\n" in text
            else line.replace(f" {text}", f"\n  {text}")
        )

    def _reference(self, port: Port, rule: Rule, node: tree.Reference) -> str:
        parent = self.ports.get(rule.parent) if rule.parent else None
        if not parent or _referred(rule) not in self.keys:
            reason = f"{node.parent.text} has no translated key for a foreign key to refer to"
            raise port.context.refuse(node, reason)
        if any(it.deferral for it in parent.definition.rules if it.columns == rule.parent_columns):
            raise port.context.refuse(node, "PostgreSQL lets nothing refer to a deferrable key")
        own = [_value(port, each) for each in rule.columns]
        referred = [_value(parent, each) for each in rule.parent_columns]
        if len(own) != len(referred) or not all(map(_can_refer, own, referred)):
            raise port.context.refuse(node, "a foreign key between these types is not translated")
        self._assume_trimmed(port, node, own)
        events = {"DELETE": node.on_delete, "UPDATE": node.on_update}
        actions = "".join(f" ON {e} {a}" for e, a in events.items() if a not in ("", "NO ACTION"))
        return f"FOREIGN KEY {_listed(own)} REFERENCES {parent.name} {_listed(referred)}{actions}"

    def _index(self, port: Port, rule: Rule, node: tree.CreateIndex) -> None:
        keys = [
            it for it in port.definition.rules if isinstance(it.node, tree.Key) and it.is_enabled
        ]
        is_plain = len(rule.columns) >= len(node.keys) and not node.where
        if is_plain and not node.included and any(it.columns == rule.columns for it in keys):
            return  # The key has made it.
        scope, columns, values = port.scope, iter(rule.columns), []
        for key in node.keys:
            if isinstance(key.value, tree.Name):
                values.append(_value(port, next(columns)))
            else:
                values.append(unchanging(key.value.read(), scope, "an index"))
        values = values or [_value(port, each) for each in rule.columns]
        if not values or not all(it.held.kind in _STAND_INS or it.held.is_number for it in values):
            raise port.context.refuse(node, "an index on this type is not translated")
        where = scope.condition(node.where.read()) if node.where else None
        orders = [" DESC" * key.descending for key in node.keys] or [""]
        items = [_item(value) + order for value, order in zip(values, orders, strict=True)]
        wanted = {port.context.dialect.key(port.context.dialect.name(it)) for it in node.included}
        kept = zip(port.definition.columns, port.relation.columns, strict=True)
        included = [read(it) for own, it in kept if own.key in wanted and not it.refusal]
        included = included[: max(_MOST_INDEX_COLUMNS - len(items), 0)]
        rest = [f"INCLUDE {_listed(included)}"] * bool(included) + [f"WHERE {where}"] * bool(where)
        self._create_index(port, rule, self._index_name(port, rule), items, rest)
        if node.unique:
            self._unique(port, rule, values, where)
            if is_plain:
                self.keys.setdefault((port.definition, frozenset(rule.columns)), False)

    def _unique(self, port: Port, rule: Rule, values: Sequence[Value], where: Sql | None) -> None:
        """Both sources take NULLs for equal, but Oracle passes over a key that has nothing else."""
        self._assume_trimmed(port, rule.node, values)
        if len(values) == len(rule.columns) and not where and not rule.deferral:
            names = tuple(each.name for each in rule.columns)
            port.relation.keys.insert(0 if rule.is_primary else len(port.relation.keys), names)
        optional = [it for it in values if it.nullable and f"{it} IS NOT NULL" not in _tests(where)]
        if not optional or (len(values) == 1 and not self.take_one_null):
            return
        if rule.deferral:
            raise port.context.refuse(
                rule.node, "a deferrable key that takes NULL is not translated"
            )
        tests = [
            *([where] if where else []),
            chain("OR", [sql("{} IS NULL", it) for it in optional]),
        ]
        if not self.take_one_null and len(optional) == len(values):
            tests.append(chain("OR", [sql("{} IS NOT NULL", it) for it in values]))
        items = [_item(it) for it in values if it not in optional]
        for value in optional:
            stand_in = sql("COALESCE({}, {})", value, _STAND_INS.get(value.held.kind, "0"))
            items += [f"({sql('{} IS NULL', value)})", *[stand_in.text] * (len(optional) > 1)]
        stem = rule.name or "_".join([port.relation.port, *(it.label for it in values)])
        name = self.names.take(port.relation.port_schema, f"{stem}_nulls")
        self._create_index(port, rule, name, items, [f"WHERE {chain('AND', tests)}"])

    @staticmethod
    def _create_index(port: Port, rule: Rule, name: str, items: list[str], rest: list[str]) -> None:
        opening = f"CREATE {'UNIQUE ' * rule.is_unique}INDEX {spelt(name)}"
        parts = [opening, f"ON {port.name} ({', '.join(items)})", *rest]
        text = " ".join(parts) if fits(" ".join(parts)) else hanging("\n".join(parts))
        port.indexes.append(Statement(text, rule.node.place))

    def _index_name(self, port: Port, rule: Rule) -> str:
        """T-SQL's indexes of different tables may share a name."""
        table, schema = port.relation.port, port.relation.port_schema
        is_shared = any(it.rule(rule.key) for it in self.ports if it is not port.definition)
        is_taken = port_name(rule.name) in port.constraint_names or self.names.has(
            schema, rule.name
        )
        return self.names.take(
            schema, f"{table}_{rule.name}" if is_shared or is_taken else rule.name
        )

    def _assume_trimmed(self, port: Port, node: tree.Node, values: Sequence[Value]) -> None:
        varying = [each for each in values if each.held.kind is Kind.TEXT]
        if varying and self.take_one_null:
            port.context.assume(TRAILING_SPACES, node, *varying)


def _value(port: Port, own: Field) -> Value:
    column = port.relation.columns[port.definition.columns.index(own)]
    if column.refusal:
        raise port.context.refuse(own.span.place, f"it needs the column {own.name}")
    return read(column)


def _referred(rule: Rule) -> tuple[Definition | None, frozenset[Field]]:
    return rule.parent, frozenset(rule.parent_columns)


def _can_refer(own: Value, referred: Value) -> bool:
    left, right = own.held, referred.held
    are_alike = (left.is_integer and right.is_number) or (left.is_text and right.is_text)
    return are_alike or left.kind is right.kind


def _tests(where: Sql | None) -> list[str]:
    return (
        [] if not where or " OR " in where.text else [it.strip() for it in where.text.split("AND")]
    )


def _item(value: Value) -> str:
    return value.text if value.label else f"({value})"


def _listed(values: Sequence[Value]) -> str:
    return f"({', '.join(map(str, values))})"


def _title(rule: Rule) -> str:
    kinds = {tree.Check: "check", tree.Reference: "foreign key", tree.Key: "key"}
    kind = kinds.get(type(rule.node), "index")
    return f"the {kind} {rule.name}" if rule.name else f"a {kind}"


def _added(port: Port, constraint: str, rule: Rule) -> Statement:
    return Statement(hanging(f"ALTER TABLE {port.name} ADD {constraint}"), rule.node.place)
