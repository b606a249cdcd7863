"""Number format models, with a point and commas (sqlrf/Format-Models.html)."""

import re

from sqlparity._simulator.common.nodes import Node, not_modelled, quoted

_TEXT_MINIMUM_WIDTH = 64
_DECIMAL = re.compile(
    r"(?P<tight>FM)?(?P<leading>S)?(?P<currency>\$?)(?P<whole>(?:[09][09,]*)?)"
    r"(?:(?P<point>\.)(?P<fraction>[09]*))?(?P<trailing>S|MI)?"
)
_HEXADECIMAL = re.compile(r"(?P<tight>FM)?(?P<digits>0*X+)", re.IGNORECASE)


def formatted(number: str, picture: str, node: Node) -> str:
    """Return SQL for a `NUMBER` as text."""
    if picture.upper() in ("TM", "TM9"):
        return f"ora.number_text({number}, {_TEXT_MINIMUM_WIDTH})"
    if match := _HEXADECIMAL.fullmatch(picture):
        tight = bool(match["tight"])
        sql = f"ora.format_hexadecimal({number}, {quoted(match['digits'])}, {tight})"
        return f"upper({sql})" if "X" in picture else sql
    match = _read(picture, node)
    signs = match["leading"] or {"S": "s", "MI": "MI"}.get(match["trailing"])
    parts = (*match.group("currency", "whole", "point", "fraction"), signs)
    listed = ", ".join(quoted(part or "") for part in parts)
    return f"ora.format_number({number}, {listed}, {bool(match['tight'])})"


def parsed(text: str, picture: str, node: Node) -> str:
    """Return SQL that reads text as a `NUMBER`."""
    match = _read(picture, node)
    if match["leading"] or match["trailing"] or "0" in match["whole"][:-1]:
        raise not_modelled(f"TO_NUMBER with the format {picture}", node)
    shape = ""
    for place in match["whole"]:
        shape = f"({shape}{'[0-9]' if place != ',' else ','})?"
    if match["point"]:
        shape += rf"(\.[0-9]{{0,{len(match['fraction'])}}})?"
    whole_text = f"^ *-?{re.escape(match['currency'])}(?=\\.?[0-9]){shape}$"
    return f"ora.to_number({text}, {quoted(whole_text)})"


def _read(picture: str, node: Node) -> re.Match[str]:
    name = picture.upper()
    mixes_styles = re.search("[DG]", name) and re.search("[.,]", name)
    match = _DECIMAL.fullmatch(name.replace("D", ".").replace("G", ","))
    if not match or mixes_styles or (match["leading"] and match["trailing"]):
        raise not_modelled(f"the number format {picture}", node)
    return match
