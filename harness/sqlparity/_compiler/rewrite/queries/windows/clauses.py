"""The OVER clause, as far as the target can express it natively."""

from dataclasses import replace

from sqlglot import exp

from sqlparity._compiler.frontend.types.calls import call_name, is_aggregate, is_window_function
from sqlparity._compiler.rewrite import build
from sqlparity._compiler.rewrite.queries import layers, scopes
from sqlparity._compiler.rewrite.queries.sorting import no_order
from sqlparity._compiler.rewrite.queries.windows.frames import Bound, Frame, frame_of, set_frame
from sqlparity._compiler.rewrite.rules import Context, needing, rule

PICK_A_ROW = frozenset({"first_value", "last_value", "nth_value"})


def uses_frame(window: exp.Window) -> bool:
    call = scopes.bare_call(window)
    is_ordered_set = isinstance(window.this, exp.WithinGroup)
    return call_name(call) in PICK_A_ROW or (is_aggregate(call) and not is_ordered_set)


@rule("plain-window", "parts of a window that change nothing are errors elsewhere", exp.Window)
def drop_idle_parts(window: exp.Window, context: Context) -> exp.Expr | None:
    select, spec = window.parent_select, window.args.get("spec")
    written = window.args.get("partition_by") or []
    useful = [key for key in dict.fromkeys(written) if select and scopes.varies(key, select)]
    window.set("partition_by", useful)

    frame = frame_of(window)
    if frame.unit == "GROUPS" and not frame.offsets:
        frame = replace(frame, unit="RANGE")
    all_peers = not scopes.sort_keys(window) and frame.unit == "RANGE" and not frame.exclude
    if spec and (all_peers or not uses_frame(window)):
        window.set("spec", None)
        return window
    if spec and not frame.exclude:
        set_frame(window, frame)
    return window if len(useful) < len(written) else None


@needing(exp.Window)
@rule("rank-as-sort-key", "the frame can count along one number, the rank of a row", exp.Select)
def sort_by_rank(select: exp.Select, context: Context) -> exp.Expr | None:
    def chosen() -> list[exp.Window]:
        return [each for each in scopes.windows_of(select) if _needs_rank(each, context)]

    if not chosen():
        return None
    if scopes.is_grouped(select):
        layers.above_groups(select, context)
    windows = chosen()
    ranks = [rank_within(window, "dense_rank") for window in windows]
    for window in windows:
        window.set("order", None)
    layer = layers.below_groups(select, context)
    for window, rank in zip(windows, ranks, strict=True):
        key = build.ascending(layer.expose(rank, "peer_num"))
        window.set("order", exp.Order(expressions=[key]))
        set_frame(window, replace(frame_of(window), unit="RANGE"))
    return select


def rank_within(window: exp.Window, function: str) -> exp.Expr:
    """Make a ranking function with the partitions and order of a window."""
    return build.over(function, window.args.get("partition_by") or [], scopes.sort_keys(window))


def _needs_rank(window: exp.Window, context: Context) -> bool:
    frame = frame_of(window)
    if not uses_frame(window) or frame.unit == "ROWS":
        return False
    keys = [key.this for key in scopes.sort_keys(window)]
    return frame.unit == "GROUPS" or not context.dialect.queries.fits_range_frame(keys)


@rule("window-needs-order", "this window function must have an ORDER BY", exp.Window)
def add_missing_order(window: exp.Window, context: Context) -> exp.Expr | None:
    if scopes.sort_keys(window):
        return None
    if not window.args.get("spec") and not is_window_function(scopes.bare_call(window)):
        return None
    if call_name(scopes.bare_call(window)).lower() in PICK_A_ROW and not window.args.get("spec"):
        set_frame(window, Frame("ROWS", Bound(-1), Bound(1)))
    window.set("order", no_order(context))
    return window
