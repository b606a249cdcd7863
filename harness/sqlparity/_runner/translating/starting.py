"""The queries with which `init` starts a native topic."""

import re

from sqlparity._core.targets import PortSettings
from sqlparity._runner.translating.topics import TranslatedTopic
from sqlparity._suite.model import Topic
from sqlparity._suite.names import unused

_LONGEST_NAME = 60


def first_queries(topic: Topic, settings: PortSettings) -> dict[str, str]:
    """Read each view whole. A topic with no view and no query reads its tables instead."""
    objects = TranslatedTopic(topic, settings).translator.schema.objects
    has_some = topic.queries or any(each.kind == "view" for each in objects)
    taken, queries = {"schema", *map(str.lower, topic.query_names)}, {}
    for relation in (each for each in objects if each.kind == ("view" if has_some else "table")):
        stem = re.sub(r"\W+", "_", relation.name.lower()).strip("_")[:_LONGEST_NAME] or "view"
        taken.add(name := unused(stem, taken))
        queries[name] = f"SELECT * FROM {relation.written};\n"
    return queries
