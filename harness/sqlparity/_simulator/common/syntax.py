"""Trees that say what was written, and errors that point into them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from sqlglot import exp
from sqlglot.dialects.dialect import Dialect
from sqlglot.errors import ParseError
from sqlglot.tokenizer_core import Token, TokenType

from sqlparity._core.errors import Location, NotModelledError
from sqlparity._simulator.common.tokens import Lexicon, token_like

Node = exp.Expr
Precedence = Mapping[type[Node], int]

# The parser rewrites the calls that it knows, and finds keywords by their text. It knows no word
# that ends like this.
_DISGUISE = "\0"
_NEUTRAL = Dialect()


def parse(
    tokens: Sequence[Token],
    lexicon: Lexicon,
    soft_keywords: Collection[str],
    binding: Precedence,
    dialect: Dialect = _NEUTRAL,
) -> Node:
    """Parse one statement or expression.

    Every call stays an `exp.Anonymous`. The parser sees the text of `soft_keywords` and of no other
    name. Chains of the binary operators in `binding` are grouped by it; higher binds tighter.
    """
    disguised = [_disguised(token, soft_keywords) for token in tokens]
    try:
        trees = dialect.parser().parse(disguised, "")
    except ParseError as error:
        place = error.errors[0] if error.errors else {}
        found = (t for t in tokens if (t.line, t.col) == (place.get("line"), place.get("col")))
        raise lexicon.unexpected(next(found, tokens[-1])) from None
    if len(trees) != 1 or trees[0] is None:
        raise lexicon.unexpected(tokens[0])
    return _restored(trees[0], binding)


def _disguised(token: Token, soft_keywords: Collection[str]) -> Token:
    is_name = token.token_type is TokenType.IDENTIFIER or (
        token.token_type is TokenType.VAR and token.text.upper() not in soft_keywords
    )
    return token_like(token, token.token_type, token.text + _DISGUISE) if is_name else token


def _restored(tree: Node, binding: Precedence) -> Node:
    holder = exp.Paren(this=tree)
    misgrouped = {}
    for node in holder.walk():
        text = node.args.get("this")
        if isinstance(text, str) and text.endswith(_DISGUISE):
            node.set("this", text[:-1])
        elif type(node) in binding and _is_misgrouped(node, binding):
            root = node
            while root.parent is not None and type(root.parent) in binding:
                root = root.parent
            misgrouped[id(root)] = root
    for root in misgrouped.values():
        root.replace(_regrouped(root, binding))
    restored: Node = holder.this.pop()
    return restored


def _is_misgrouped(node: Node, binding: Precedence) -> bool:
    level = binding[type(node)]
    return (
        binding.get(type(node.this), level) < level
        or binding.get(type(node.expression), level + 1) <= level
    )


def _regrouped(root: Node, binding: Precedence) -> Node:
    operands: list[Node] = []
    operators: list[type[Node]] = []

    def reduce(level: int) -> None:
        while operators and binding[operators[-1]] >= level:
            right = operands.pop()
            operands.append(operators.pop()(this=operands.pop(), expression=right))

    def visit(node: Node) -> None:
        if type(node) not in binding:
            operands.append(node)
            return
        visit(node.this)
        reduce(binding[type(node)])
        operators.append(type(node))
        visit(node.expression)

    visit(root)
    reduce(min(binding.values()))
    return operands[0]


def locate(node: Node | None) -> Location | None:
    """Return the place in its statement of a node's first name or literal, or of its parent's."""
    while node is not None:
        places = [(n.meta["line"], n.meta["col"]) for n in node.walk() if "line" in n.meta]
        if places:
            return Location("", *min(places))
        node = node.parent
    return None


def not_modelled(what: str, node: Node | None = None) -> NotModelledError:
    """Make the error for a construct about which the model has nothing to say."""
    return NotModelledError(what, locate(node))


def only(node: Node, *modelled: str) -> None:
    """Give no verdict if the node has a part that the caller does not read."""
    for part, content in node.args.items():
        if content and part not in modelled:
            raise not_modelled(f"{part.strip('_').upper()} in {node.key.upper()}", node)


def unwrapped(node: Node) -> Node:
    """Return an expression without the parentheses around it."""
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def quoted(text: str) -> str:
    """Return a PostgreSQL string constant."""
    if "\0" in text:
        raise NotModelledError("the character NUL")
    return "'" + text.replace("'", "''") + "'"
