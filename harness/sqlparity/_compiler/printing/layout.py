"""Line breaks where a reader wants them, which sqlglot's generator has no setting for."""

import re

from sqlglot import exp
from sqlglot.generator import Generator

from sqlparity._syntax.queries.walks import children

_LONGEST_UNBROKEN = 72
# With the parents that print such a node as it stands, and so take its text instead.
_ALWAYS_BROKEN: dict[type[exp.Expr], tuple[type[exp.Expr], ...]] = {
    **dict.fromkeys((exp.Paren, exp.Window, exp.Exists, exp.Values), (exp.Expr,)),
    exp.Order: (exp.WithinGroup,),
    exp.Schema: (exp.Insert,),
    exp.Subquery: (exp.Condition, exp.Alias),
}
# Until printing ends, a line break in a string or a comment is a word and not this.
_BREAK_AT_PARENTHESIS = re.compile(r"(?<=\()\n\s*|\n\s*(?=\))")
_BREAK = re.compile(r"\n\s*")
_LONE_OUTPUT = re.compile(rf"(?<= SELECT)\n +(\S.{{,{_LONGEST_UNBROKEN}}})(?=\n *FROM )")


def laid_out(node: exp.Expr, generator: Generator) -> exp.Expr:
    """Return a prepared node, or its finished text if that may do without line breaks."""
    if not generator.pretty or not _is_always_broken(node):
        return node
    text = generator.sql(node)
    line = _BREAK.sub(" ", _BREAK_AT_PARENTHESIS.sub("", text))
    is_short = len(line) <= _LONGEST_UNBROKEN and generator.SENTINEL_LINE_BREAK not in line
    return exp.Var(this=line if is_short else text)


def fill_list(test: exp.In, generator: Generator) -> None:
    """Put as many constants of a long list on each line as fit there."""
    items = test.expressions
    if not generator.pretty or not items or any(each.comments or children(each) for each in items):
        return
    lines = [generator.sql(items[0])]
    for text in map(generator.sql, items[1:]):
        is_full = len(lines[-1]) + len(text) > _LONGEST_UNBROKEN
        lines += [text if is_full else f"{lines.pop()}, {text}"]
    test.set("expressions", [exp.Var(this=line) for line in lines])


def list_assignments(update: exp.Update, generator: Generator) -> None:
    """Give each item of a long SET a line of its own."""
    if not generator.pretty or not update.this:
        return
    items = [generator.sql(each) for each in update.expressions]
    text = ", ".join(items)
    if len(text) > _LONGEST_UNBROKEN or "\n" in text:
        text = "\n" + generator.indent(",\n".join(items))
    update.set("expressions", [exp.Var(this=text)])


def with_tidy_lines(text: str) -> str:
    """Put the only output of a subquery beside its SELECT, and end no line in a space."""
    return _LONE_OUTPUT.sub(r" \1", text).replace(" SET \n", " SET\n")


def _is_always_broken(node: exp.Expr) -> bool:
    if type(node) not in _ALWAYS_BROKEN or isinstance(node.parent, exp.Any | exp.All):
        return False
    return node.parent is None or isinstance(node.parent, _ALWAYS_BROKEN[type(node)])
