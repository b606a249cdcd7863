"""`dataclasses.replace`, ten times faster, for records that many steps fill in.

It runs no `__init__`, so it suits only a class with no `__post_init__` and no cached property.
"""

from typing import TYPE_CHECKING

__all__ = ["amended"]

if TYPE_CHECKING:
    # As this, mypy holds the changes to the record's fields and their types.
    from dataclasses import replace as amended
else:

    def amended(record: object, /, **changes: object) -> object:
        other = object.__new__(type(record))
        vars(other).update(vars(record), **changes)
        return other
