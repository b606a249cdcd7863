"""Plain texts that are equal, or in order, just where texts under an ICU collation are."""

from string import ascii_uppercase, digits

from sqlglot import exp

from sqlparity._compiler.breaches import ACCENTED, UNACCENTED
from sqlparity._compiler.collations import ALL_LETTERS, DEFAULT
from sqlparity._compiler.facts import facts, update_facts, with_facts
from sqlparity._compiler.frontend.types.calls import call
from sqlparity._compiler.frontend.types.coercion import coerce
from sqlparity._compiler.frontend.types.datatypes import TEXT
from sqlparity._compiler.rewrite.build import called, constant

# What ICU sorts before the letters, in its order.
_SIGNS = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$" + digits
# No key has a space, which is thus less than any of its characters.
_IN_ORDER = "".join(map(chr, range(ord("!"), ord(ascii_uppercase[0])))) + ascii_uppercase
_OLD, _NEW = _SIGNS + ACCENTED, _IN_ORDER[: len(_SIGNS)] + UNACCENTED


def as_binary(text: exp.Expr) -> exp.Expr:
    """Have later rules compare a text as it is spelt."""
    return update_facts(text, collation=DEFAULT)


def as_text(value: exp.Expr) -> exp.Expr:
    """Take the padding off a char that is in no tree."""
    return coerce(exp.Tuple(expressions=[value]).expressions[0], TEXT)


def equality_key(text: exp.Expr) -> exp.Expr:
    """Return a text in lower case, whatever the source's locale. A char stays one."""
    if isinstance(text, exp.Null):
        return text
    if text.is_string and text.name.isascii():
        text.set("this", text.name.lower())
        return as_binary(text)
    lowered = as_binary(with_facts(call("lower", text), facts(text)))
    ALL_LETTERS.set(lowered, True)
    return lowered


def order_key(text: exp.Expr) -> exp.Expr:
    """Return a text of the same length, without case or accents, and with its signs in order."""
    if isinstance(text, exp.Null):
        return text
    lowered = equality_key(as_text(text))
    if lowered.is_string:
        return constant(lowered.name.translate(str.maketrans(_OLD, _NEW)))
    key = called("translate", lowered, constant(_OLD), constant(_NEW))
    return with_facts(key, facts(lowered), may_end_in_space=False)
