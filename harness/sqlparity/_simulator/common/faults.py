"""Mistakes that every dialect rejects, each under a number of its own."""

from enum import Enum, auto


class Fault(Enum):
    """A mistake that the shared translation finds."""

    SYNTAX = auto()
    UNKNOWN_TABLE = auto()
    UNKNOWN_COLUMN = auto()
    UNKNOWN_QUALIFIER = auto()
    UNKNOWN_STAR_QUALIFIER = auto()
    AMBIGUOUS_COLUMN = auto()
    STAR_WITHOUT_TABLE = auto()
    REPEATED_COMMON_TABLE = auto()
    TOO_FEW_COLUMN_NAMES = auto()
    TOO_MANY_COLUMN_NAMES = auto()
    UNEVEN_VALUES = auto()
    UNEVEN_SET_OPERATION = auto()
    SUBQUERY_WIDTH = auto()
    VALUE_AS_PREDICATE = auto()
    PREDICATE_AS_VALUE = auto()
    UNGROUPED_IN_SELECT = auto()
    UNGROUPED_IN_HAVING = auto()
    UNGROUPED_IN_ORDER_BY = auto()
    MISPLACED_AGGREGATE = auto()
    MISPLACED_WINDOW = auto()
    NOT_A_GROUP_KEY = auto()
    POSITION_OUT_OF_RANGE = auto()
    SORT_KEY_NOT_IN_DISTINCT = auto()
    SORT_KEY_NOT_IN_SET_OPERATION = auto()
    TOO_FEW_VALUES = auto()
    TOO_MANY_VALUES = auto()
    REPEATED_TARGET_COLUMN = auto()
    GENERATED_TARGET_COLUMN = auto()
