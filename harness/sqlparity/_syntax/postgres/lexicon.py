"""How PostgreSQL's text falls into tokens."""

from sqlparity._syntax.postgres.dumps import PLAIN_INSERT
from sqlparity._syntax.tokens import LINE_END, NUMBER, QUOTED_NAME, STRING, Lexicon

_DOLLAR_TAG = r"\$(?:[^\W\d]\w*)?\$"

LEXICON = Lexicon(
    word=r"[^\W\d][\w$]*",
    quoted=QUOTED_NAME,
    string=rf"[eE]'(?:[^'\\]++|\\.|'')*+'|{STRING}|(?P<tag>{_DOLLAR_TAG}).*?(?P=tag)",
    number=rf"[0-9]+(?:_[0-9]+)+|{NUMBER}",
    bind=r":[^\W\d]\w*|\$[0-9]+",
    symbol=r"::|<>|[<>!]=|\|\|",
    unclosed=rf"""[eE]?'|"|{_DOLLAR_TAG}""",
    batch_end=rf"^GO{LINE_END}",
    client_command=r"\\[^\n]*",
    plain_insert=PLAIN_INSERT,
)
