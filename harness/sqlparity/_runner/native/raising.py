"""Whether the error that ended a native query is the one that its case expects."""

import json

from sqlparity._core.errors import EngineError
from sqlparity._core.targets import Target
from sqlparity._engines.native_registry import NATIVES
from sqlparity._engines.registry import SERVERS
from sqlparity._suite.model import Case, NamedError


def meets(error: EngineError, case: Case, query: str, target: Target) -> bool:
    return query in case.raises and not advice_on(error, case, query, target)


def advice_on(error: EngineError, case: Case, query: str, target: Target) -> str:
    """Say why an error does not meet the case's `raises`, or how it could."""
    named = case.named_errors.get(query, NamedError())
    if not (named.message and query in case.raises) and (mistake := _mistake_behind(error, target)):
        return f"a handler raised it for a mistake in the code, {mistake.description}"
    blames_data = is_of_the_data(error, target)
    if query not in case.raises:
        key = f"raises = [{json.dumps(query, ensure_ascii=False)}]"
        return f"if that is meant, put {key} in the case's case.toml" * blames_data
    if not named.fits(error):
        return f"`raises` expects {named}"
    return "`raises` is met only by an error of the data" * (not (blames_data or named.number))


def is_of_the_data(error: EngineError, target: Target) -> bool:
    return SERVERS[target].errors.blames_data(error) or error.code in NATIVES[target].of_programs


def _mistake_behind(error: EngineError, target: Target) -> EngineError | None:
    caught = error.caught
    while caught and caught.code not in NATIVES[target].mistakes:
        caught = caught.caught
    return caught
