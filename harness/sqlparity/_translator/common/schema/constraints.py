"""A table's keys, checks and foreign keys, and what it costs to leave one out."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sqlglot import exp

from sqlparity._core.errors import Note, RefusalError
from sqlparity._core.scripts import Statement
from sqlparity._syntax import statements as tree
from sqlparity._translator.common.layout import fits, hanging
from sqlparity._translator.common.names import loose, port_name, spelt
from sqlparity._translator.common.schema.definitions import Definition, Field, Rule
from sqlparity._translator.common.schema.drafts import Draft, refusing
from sqlparity._translator.common.schema.indexes import add_index, key_values, limit_nulls
from sqlparity._translator.common.schema.replay import Replay
from sqlparity._translator.common.text import enclosed, listed
from sqlparity._translator.common.values import Value

_KINDS = {tree.Check: "check", tree.Reference: "foreign key", tree.Key: "key"}
_Key = tuple[Definition | None, frozenset[Field]]


@dataclass
class Constraints:
    """`keys` are what a foreign key may refer to, and whether each is made with its table.

    The script's rows are not checked where that depends on the tables that are `lacking` some.
    """

    drafts: Mapping[Definition, Draft]
    replay: Replay
    lacking: Container[Definition] = ()
    keys: dict[_Key, bool] = field(default_factory=dict)

    def within(self, draft: Draft) -> list[Statement]:
        """Return those that CREATE TABLE can have, and give the draft the others."""
        made = []
        for rule in sorted(draft.definition.rules, key=lambda it: bool(it.parent)):
            if not rule.is_enabled:
                draft.notes.append(
                    Note(f"{_title(rule)} is disabled, so left out", rule.node.place)
                )
            elif rule.parent and (rule.follows_rows or not self.keys.get(_referred(rule))):
                draft.references.append(rule)
            else:
                made += self.attempt(draft, rule)
        return made

    def add_references(self, draft: Draft) -> None:
        """Add the foreign keys whose parents came later."""
        for rule in draft.references:
            draft.last += [_added(draft, each.text, rule) for each in self.attempt(draft, rule)]

    def attempt(self, draft: Draft, rule: Rule) -> list[Statement]:
        """Return a constraint's definition, unless it is an index, comes later or is left out."""
        try:
            with refusing(rule.node.place):
                text = self._named(draft, rule)
        except RefusalError as error:
            self._leave_out(draft, rule, error)
            return []
        meets_other_rows = rule.follows_rows and draft.definition in self.lacking
        is_unchecked = rule.has_old_rows or meets_other_rows or rule.parent in self.lacking
        if text and (rule.follows_rows or is_unchecked) and not rule.is_unique:
            draft.after_rows.append(_added(draft, text + " NOT VALID" * is_unchecked, rule))
            return []
        return [Statement(text, rule.node.place)] if text else []

    def _leave_out(self, draft: Draft, rule: Rule, error: RefusalError) -> None:
        """Refuse what would store in its columns, and any write to a parent."""
        draft.refused_rules[rule] = error
        refusal = draft.leave_out(_title(rule), error)
        if isinstance(rule.node, tree.CreateIndex) and not rule.is_unique:
            return
        used, columns = self.replay.columns_in(draft.definition, rule), draft.relation.columns
        for position, own in enumerate(draft.definition.columns):
            if own in used:
                columns[position] = replace(columns[position], write_refusal=refusal)
        is_indirect = not used or any(each.formula for each in used)
        for other in (draft if is_indirect else None, rule.parent and self.drafts.get(rule.parent)):
            if other:
                other.relation.write_refusal = other.relation.write_refusal or refusal

    def _named(self, draft: Draft, rule: Rule) -> str:
        node, name = rule.node, rule.name and port_name(rule.name, draft.constraint_names)
        if isinstance(node, tree.CreateIndex):
            self._index(draft, rule, node)
            return ""
        if isinstance(node, tree.Check):
            if rule.deferral.endswith("DEFERRED"):
                raise draft.context.refuse(node, "PostgreSQL cannot defer a check")
            text = f"CHECK {enclosed(draft.scope.condition(node.condition.read()).text)}"
        elif isinstance(node, tree.Reference):
            text = f"{self._reference(draft, rule, node)} {rule.deferral}".rstrip()
        else:
            name, values = name and self._index_name(draft, rule), self._unique(draft, rule)
            kind = "PRIMARY KEY" if node.primary else "UNIQUE"
            text = f"{kind} {listed(values)} {rule.deferral}".rstrip()
        draft.constraint_names.add(name)
        opening = f"CONSTRAINT {spelt(name)}" * bool(name)
        is_short = not name or "\n" in text or fits(f"{opening} {text}")
        return f"{opening} {text}".lstrip() if is_short else hanging(f"{opening}\n{text}")

    def _reference(self, draft: Draft, rule: Rule, node: tree.Reference) -> str:
        parent, context = rule.parent and self.drafts.get(rule.parent), draft.context
        if not parent or parent.relation.refusal:
            raise context.refuse(node, f"'{node.parent.text}' is no translated table")
        if _referred(rule) not in self.keys:
            reason = f"'{node.parent.text}' has no key that PostgreSQL lets a foreign key refer to"
            raise context.refuse(node, reason)
        own = [draft.value(each) for each in rule.columns]
        referred = [parent.value(each) for each in rule.parent_columns]
        if len(own) != len(referred) or not all(map(_can_refer, own, referred)):
            raise context.refuse(node, "a foreign key between these types is not translated")
        _assume_alike(draft, rule, own)
        parent.relation.is_referenced |= parent is not draft
        events = {"DELETE": node.on_delete, "UPDATE": node.on_update}
        actions = "".join(f" ON {e} {a}" for e, a in events.items() if a not in ("", "NO ACTION"))
        return f"FOREIGN KEY {listed(own)} REFERENCES {parent.name} {listed(referred)}{actions}"

    def _index(self, draft: Draft, rule: Rule, index: tree.CreateIndex) -> None:
        """One that a key makes anyway is not made twice."""
        rules = draft.definition.rules
        keys = [it.columns for it in rules if isinstance(it.node, tree.Key) and it.is_enabled]
        if index.included or not _is_of_columns(rule) or rule.columns not in keys:
            add_index(draft, rule, index, self._index_name(draft, rule))
            if index.unique:
                self._unique(draft, rule)

    def _unique(self, draft: Draft, rule: Rule) -> list[Value]:
        values, keys = key_values(draft, rule), draft.relation.keys
        _assume_alike(draft, rule, values)
        limit_nulls(draft, rule, values, takes_all_null=self.replay.keys_take_all_null)
        if _is_of_columns(rule) and not rule.deferral:
            keys.insert(0 if rule.is_primary else len(keys), tuple(it.name for it in rule.columns))
            key = draft.definition, frozenset(rule.columns)
            self.keys[key] = self.keys.get(key) or isinstance(rule.node, tree.Key)
        return values

    @cached_property
    def _owners(self) -> dict[str, set[Definition]]:
        owners: dict[str, set[Definition]] = {}
        for table in self.drafts:
            for rule in table.rules:
                owners.setdefault(rule.key, set()).add(table)
        return owners

    def _index_name(self, draft: Draft, rule: Rule) -> str:
        """In PostgreSQL, an index shares its name with no other in the schema, nor with a table."""
        is_shared = len(self._owners.get(rule.key, ())) > 1
        is_taken = draft.names.has(draft.relation.port_schema, rule.name)
        is_bare = any(loose(each.name) == loose(rule.name) for each in rule.columns)
        prefix = f"{draft.relation.port}_" * (is_shared or is_taken or is_bare)
        return draft.take_name(prefix + rule.name)


def _assume_alike(draft: Draft, rule: Rule, values: Sequence[Value]) -> None:
    """Name what it takes for PostgreSQL to tell values apart as the source does."""
    node, place = exp.Null(), rule.node.place
    node.meta.update(line=place.line, col=place.column)
    for value in values:
        draft.rules.values.group_key(value, node, draft.scope)


def _is_of_columns(rule: Rule) -> bool:
    node = rule.node
    if not isinstance(node, tree.CreateIndex):
        return True
    return not node.where and len(node.keys) <= len(rule.columns)


def _referred(rule: Rule) -> _Key:
    return rule.parent, frozenset(rule.parent_columns)


def _can_refer(own: Value, referred: Value) -> bool:
    left, right = own.held, referred.held
    are_alike = (left.is_integer and right.is_number) or (left.is_text and right.is_text)
    return are_alike or left.kind is right.kind


def _title(rule: Rule) -> str:
    kind = _KINDS.get(type(rule.node), "index")
    return f"the {kind} '{rule.name}'" if rule.name else f"an unnamed {kind}"


def _added(draft: Draft, constraint: str, rule: Rule) -> Statement:
    return Statement(hanging(f"ALTER TABLE {draft.name}\nADD {constraint}"), rule.node.place)
