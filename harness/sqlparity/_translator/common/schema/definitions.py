"""What a script has defined so far, in the source's own terms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlparity._core.errors import Location, Note, RefusalError
from sqlparity._core.source_text import SourceText
from sqlparity._syntax import statements as tree

# A schema, which is empty for the script's own, and a name. Both are as the source compares them.
ObjectKey = tuple[str, str]
WRITES = ("INSERT", "UPDATE", "DELETE")
RELATIONS = ("table", "view", "materialized view")


@dataclass(frozen=True)
class Origin:
    """A statement, the text that has it, and the settings that it runs under."""

    statement: tree.Statement
    source: SourceText
    settings: Mapping[str, str]

    @property
    def text(self) -> str:
        return self.source.text[self.statement.span.start : self.statement.span.end]

    @property
    def end(self) -> Location:
        return self.source.locate(self.statement.span.end - 1)


@dataclass(eq=False)
class Field:
    """A column. Keys are names as the source compares them: its own, and its constraints'."""

    name: str
    key: str
    span: tree.Span
    type: tree.Expression | None
    made_at: int = 0
    required: bool = False
    says_null: bool = False
    required_key: str = ""
    default: tree.Default | None = None
    default_key: str = ""
    default_at: int = 0
    identity: tree.Identity | None = None
    formula: tree.Generated | None = None
    collation: tree.Name | None = None
    refusal: RefusalError | None = None


@dataclass(eq=False)
class Rule:
    """A constraint or an index. One that `has_old_rows` did not check all rows that it met."""

    node: tree.Constraint | tree.CreateIndex
    name: str
    key: str
    columns: list[Field]
    parent: Definition | None = None
    parent_columns: list[Field] = field(default_factory=list)
    is_enabled: bool = True
    has_old_rows: bool = False
    follows_rows: bool = False
    deferral: str = ""

    @property
    def is_primary(self) -> bool:
        return isinstance(self.node, tree.Key) and self.node.primary

    @property
    def is_unique(self) -> bool:
        node = self.node
        return isinstance(node, tree.Key) or (isinstance(node, tree.CreateIndex) and node.unique)


@dataclass(eq=False)
class Definition:
    """An object. That of a trigger or a synonym is its `subject`.

    It can only be read if anything is `left_out`. Times count statements: it is `named_at` the
    first that made anything of its name, `reshaped_at` the last that changed its columns, and
    `rewritten_at` the last that did more than add one. `descriptions` are by column, and its own
    has no key.
    """

    kind: str
    key: ObjectKey
    schema: str
    name: str
    written: str
    origin: Origin
    made_at: int
    columns: list[Field] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    subject: Definition | ObjectKey | None = None
    events: tuple[str, ...] = ()
    is_enabled: bool = True
    options: tuple[tree.Unparsed, ...] = ()
    descriptions: dict[str, str] = field(default_factory=dict)
    has_rows: bool = False
    takes_identity: bool = False
    named_at: int = 0
    reshaped_at: int = 0
    rewritten_at: int = 0
    refusal: RefusalError | None = None
    left_out: list[RefusalError] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def place(self) -> Location:
        return self.origin.statement.place

    @property
    def title(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name

    def column(self, key: str) -> Field | None:
        return next((each for each in self.columns if each.key == key), None)

    def rule(self, key: str) -> Rule | None:
        return next((each for each in self.rules if each.key == key), None)


@dataclass(eq=False)
class Action:
    """A statement that reads or writes rows, or one that `restarts` the identity of its `table`.

    `triggers` are those that were enabled, and `takes_identity` is as the table then had it. One
    that `keeps_rows`, such as a query, changes none.
    """

    origin: Origin
    made_at: int
    table: Definition | None = None
    triggers: tuple[Definition, ...] = ()
    takes_identity: bool = False
    restarts: bool = False
    keeps_rows: bool = False
    refusal: RefusalError | None = None
