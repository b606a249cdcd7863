"""Prints a rewritten tree with sqlglot's stock generator, kept from rewriting it further."""

from collections.abc import Mapping

import sqlglot
from sqlglot import ErrorLevel, exp
from sqlglot.generator import Generator

from sqlparity._compiler.annotations import CLAUSE_WORDS, STORED_NAME, VERBATIM
from sqlparity._compiler.catalog import TABLE
from sqlparity._compiler.dialect import Dialect
from sqlparity._compiler.identifiers import QUALIFIED_NAME
from sqlparity._compiler.places import refusal
from sqlparity._compiler.printing.layout import (
    fill_list,
    laid_out,
    list_assignments,
    with_tidy_lines,
)
from sqlparity._compiler.printing.parentheses import needs_parentheses
from sqlparity._compiler.trees import has_any, keeping_comments, put
from sqlparity._core.scripts import placeholder
from sqlparity._syntax.queries.walks import bottom_up

_NAMES = (exp.Identifier, exp.Column)
# Up to its last underscores, since a real line break after it would supply those.
_LINE_MARK = Generator.SENTINEL_LINE_BREAK.strip("_")
_WIDTH = 96
_PRIVATE_USE = 0xE000


def print_tree(
    tree: exp.Expr,
    dialect: Dialect,
    bind_names: Mapping[str, str] | None = None,
    renames: Mapping[str, str] | None = None,
    *,
    pretty: bool = True,
) -> str:
    """Return the text of a tree, which is used up.

    `renames` gives a routine's own names for binds and tables, by their usual spelling in lower
    case. They move no line break, so a routine reads like its script.
    """
    return _Printer(dialect, bind_names or {}, renames or {}, pretty).text(tree)


class _Printer:
    """Prints one tree. It is the `Printer` that a target's `Spelling.clauses` are given."""

    def __init__(
        self,
        dialect: Dialect,
        bind_names: Mapping[str, str],
        renames: Mapping[str, str],
        pretty: bool,
    ) -> None:
        self.generator = sqlglot.Dialect.get_or_raise(dialect.target.value).generator(
            pretty=pretty, max_text_width=_WIDTH, unsupported_level=ErrorLevel.RAISE
        )
        self._spelling = dialect.spelling
        self._bind_names = bind_names
        self._renames = renames
        self._stand_ins: dict[tuple[str, str], str] = {}

    def text(self, tree: exp.Expr) -> str:
        for node in bottom_up(tree, enter_columns=True):
            if type(node) is exp.Identifier:
                self._spell(node)
            self._hide_line_marks(node)
            if isinstance(node, _NAMES):
                continue
            parent, key, index = node.parent, node.arg_key, node.index
            is_enclosed = parent is not None and needs_parentheses(node)
            result = laid_out(self._prepared(node), self.generator)
            if is_enclosed:
                is_query = isinstance(node, exp.Query)
                result = exp.Subquery(this=result) if is_query else self.enclosed(result)
            if node is tree:
                tree = result
            elif result is not node and parent and key:
                put(result, parent, key, index)
        # `generate` would first move CTEs and add comparisons of its own.
        text = self.generator.sql(tree).strip()
        text = with_tidy_lines(text) if self.generator.pretty else text
        if problems := self.generator.unsupported_messages:
            raise refusal(tree, f"this cannot be printed ({problems[0]})", "simplify the query")
        text = text.replace(self.generator.SENTINEL_LINE_BREAK, "\n")
        for (_, wanted), stand_in in self._stand_ins.items():
            text = text.replace(stand_in, wanted)
        return text

    def enclosed(self, node: exp.Expr) -> exp.Expr:
        return laid_out(exp.Paren(this=node), self.generator)

    def stand_in(self, usual: str, wanted: str) -> str:
        # SQL cannot hold a NUL, so nothing else looks like this.
        mark = f"\0{chr(_PRIVATE_USE + len(self._stand_ins))}".ljust(len(usual), "_")
        return self._stand_ins.setdefault((usual, wanted), mark)

    def _hide_line_marks(self, node: exp.Expr) -> None:
        """The generator marks line breaks with a word, which a user's text may hold too."""
        word, text = _LINE_MARK, node.args.get("this")
        if isinstance(text, str) and word in text:
            node.set("this", text.replace(word, self.stand_in(word, word)))
        if node.comments:
            node.comments = [each.replace(word, word.lower()) for each in node.comments]

    def _prepared(self, node: exp.Expr) -> exp.Expr:
        """Settle what the generator would otherwise decide. Children are prepared already."""
        if isinstance(node, exp.Placeholder) and VERBATIM.get(node):
            return exp.Var(this=node.name)
        if isinstance(node, exp.Placeholder):
            bind = placeholder(self._bind_names.get(node.name, node.name), self._spelling.bind_sign)
            return keeping_comments(node, exp.Var(this=self._renamed(bind)))
        if isinstance(node, exp.Alias):
            return _without_idle_alias(node)
        if isinstance(node, exp.Table) and node.alias == node.name and not node.alias_column_names:
            node.set("alias", None)
        elif isinstance(node, exp.Anonymous) and any(map(CLAUSE_WORDS.is_on, node.expressions)):
            self._join_clause_words(node)
        elif isinstance(node, exp.Not):
            return _negated_inside(node, self.generator)
        elif isinstance(node, exp.All) and isinstance(node.this, exp.Subquery):
            # The generator adds parentheses of its own.
            node.set("this", node.this.this)
        elif isinstance(node, exp.In):
            fill_list(node, self.generator)
        elif isinstance(node, exp.Update):
            list_assignments(node, self.generator)
        elif isinstance(node, exp.Div):
            node.set("typed", self.generator.dialect.TYPED_DIVISION)
        elif isinstance(node, exp.Ordered):
            node.set("desc", node.args.get("desc") or None)
        elif isinstance(node, exp.With) and not self._spelling.says_with_recursive:
            node.set("recursive", None)
        elif isinstance(node, exp.Join) and node.this.args.get("cross_apply") is not None:
            return self._apply(node.this)
        clause = self._spelling.clauses.get(type(node))
        return clause(node, self) if clause else node

    def _join_clause_words(self, call: exp.Anonymous) -> None:
        arguments: list[str] = []
        is_continued = False
        for part in call.expressions:
            text, is_words = self.generator.sql(part), CLAUSE_WORDS.is_on(part)
            if is_words or is_continued:
                arguments[-1] += f" {text.removesuffix(',')}"
            else:
                arguments.append(text)
            is_continued = is_words and not text.endswith(",")
        call.set("expressions", [exp.Var(this=each) for each in arguments])

    def _apply(self, lateral: exp.Lateral) -> exp.Expr:
        keyword = "CROSS APPLY" if lateral.args["cross_apply"] else "OUTER APPLY"
        parts = [keyword, self.generator.sql(lateral, "this")]
        if alias := self.generator.sql(lateral, "alias"):
            parts += ["AS", alias] if self._spelling.says_as_before_table_alias else [alias]
        return exp.Var(this=self.generator.seg(" ".join(parts)))

    def _spell(self, node: exp.Identifier) -> None:
        if VERBATIM.get(node):
            return
        spelling = self._spelling
        if spelling.keeps_source_names and (qualified := QUALIFIED_NAME.get(node)):
            node.args.update(this=spelling.qualified(qualified), quoted=False)
            return
        table = TABLE.get(node.parent) if node.parent else None
        if table and node.arg_key == "this":
            text = self._renamed(spelling.table(table))
        else:
            stored = None if spelling.keeps_source_names else STORED_NAME.get(node)
            text = spelling.name(stored or node.name)
        is_quoted, closer = text[0] in '["', text[-1]
        node.args.update(
            this=text[1:-1].replace(closer * 2, closer) if is_quoted else text, quoted=is_quoted
        )

    def _renamed(self, usual: str) -> str:
        wanted = self._renames.get(usual.lower())
        return self.stand_in(usual, wanted) if wanted else usual


def _without_idle_alias(node: exp.Alias) -> exp.Expr:
    value, query = node.this, node.parent
    is_idle = isinstance(value, exp.Column) and value.this.args == node.args["alias"].args
    while is_idle and query and isinstance(query := query.parent, exp.SetOperation):
        # Oracle needs the aliases of a set operation in order to sort it.
        is_idle = not query.args.get("order")
    if is_idle or _is_unread(node):
        # The generator would give a bare column of a subquery its alias back.
        node.set("alias", None)
    return node


def _is_unread(alias: exp.Alias) -> bool:
    """Tell the name of an output that is only tested, compared or inserted."""
    select = alias.parent
    if not isinstance(select, exp.Select) or has_any(select, "order", "limit", "offset"):
        return False
    holder = select.parent
    if isinstance(holder, exp.Subquery) and not holder.alias:
        return isinstance(holder.parent, exp.Condition | exp.Alias)
    return isinstance(holder, exp.Exists | exp.Insert)


def _negated_inside(node: exp.Not, generator: Generator) -> exp.Expr:
    """Write `a IS NOT NULL`, `a NOT LIKE b`, `a NOT IN (b)` and `a NOT BETWEEN b AND c`."""
    test = node.this.this if isinstance(node.this, exp.Escape) else node.this
    if isinstance(test, exp.In | exp.Between):
        test.set("this", exp.Var(this=f"{generator.sql(test, 'this')} NOT"))
        # As text, so that another NOT stays in front.
        return keeping_comments(node, exp.Var(this=generator.sql(test)))
    if not isinstance(test, exp.Is | exp.Like) or test.args.get("negate"):
        return node
    test.set("negate", True)
    negated: exp.Expr = node.this
    return keeping_comments(node, negated)
