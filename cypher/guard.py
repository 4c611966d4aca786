"""Let through only Cypher that reads the graph.

The engines' own read-only modes stop changes to the graph, but not `LOAD FROM`, `LOAD CSV`,
`COPY TO` or procedures, which reach files and URLs.
"""

from __future__ import annotations

import re
from itertools import pairwise

from wordkin.core.errors import WordkinError

MAX_LENGTH = 20_000
MAX_NESTING = 40
TOKEN = re.compile(
    r"""(?P<comment> //[^\r\n]* | /\*.*?\*/ )
      | '(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*" | (?:`[^`]*`)+
      | (?P<unclosed> ['"`] | /\* )
      | \w+ | \S""",
    re.VERBOSE | re.DOTALL,
)
NUMBER = re.compile(r"[0-9_]+([eE][0-9]*)?")
OPENERS = {"MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL"}
FORBIDDEN = {"CREATE", "INSERT", "MERGE", "SET", "REMOVE", "DELETE", "FOREACH"}
FORBIDDEN |= {"LOAD", "COPY", "USE", "SHOW", "TERMINATE"}
# These only describe the schema.
PROCEDURES = ["show_tables", "table_info", "db.labels", "db.relationshipTypes"]
PROCEDURES += ["db.schema.visualization"]
# Functions in any other namespace come from plug-ins, which can do anything.
NAMESPACES = {"date", "datetime", "duration", "localdatetime", "localtime", "point", "time"}


class QueryError(WordkinError):
    """A query was refused, or failed."""


def without_comments(text: str) -> str:
    """The text with its comments blanked, so that positions in error messages still hold."""
    return TOKEN.sub(lambda t: re.sub(r"[^\n]", " ", t[0]) if t["comment"] else t[0], text)


def parameters_in(text: str) -> list[str]:
    tokens = _tokens(text)
    names = (name for sign, name in pairwise(tokens) if sign == "$")
    return list(dict.fromkeys(name.strip("`") for name in names))


def read_only(text: str) -> str:
    """The text to send to an engine, if it is one statement that only reads.

    Comments are blanked, so an engine cannot disagree with this check about where one ends.

    >>> read_only("RETURN 'DELETE' AS word;")
    "RETURN 'DELETE' AS word"
    """
    if len(text) > MAX_LENGTH:
        raise QueryError(
            f"The query is over {MAX_LENGTH:,} characters long. Pass long lists as parameters."
        )
    text = without_comments(text).rstrip().removesuffix(";")
    if re.search(r"\\[uU]", text):  # Neo4j expands these before it looks for quotes
        raise QueryError("The query holds a \\u escape. Type the character, or pass a parameter.")
    tokens = _tokens(text)
    if ";" in tokens:
        raise QueryError("The query holds several statements. Run one at a time.")
    opener = next((t for t in tokens if t.upper() not in ("EXPLAIN", "PROFILE")), None)
    if opener is None:
        raise QueryError("The query is empty. Give Cypher, or the name of a query.")
    if opener.upper() not in OPENERS:
        raise _refusal(f"a statement that starts with {opener}")
    depth = 0
    for at, token in enumerate(tokens):
        depth += (token in "([{") - (token in ")]}")
        if depth > MAX_NESTING:
            raise QueryError(f"The query nests brackets more than {MAX_NESTING} deep.")
        _check(token, tokens[max(at - 12, 0) : at], tokens[at + 1 : at + 12])
    return text


def _check(token: str, before: list[str], after: list[str]) -> None:
    if token[0].isdigit() and not NUMBER.fullmatch(token):
        raise QueryError(f"{token} is neither a number nor a name.")
    is_property = len(before) > 1 and before[-1] == "." and not before[-2][0].isdigit()
    if after[:1] == ["("] and (is_property or token[0] == "`"):
        name = _dotted_name([*before, token])
        if name not in PROCEDURES and name.split(".")[0] not in NAMESPACES:
            raise _refusal(f"the function {name}")
    if is_property or before[-1:] == ["$"] or after[:1] == [":"]:
        return
    if token.upper() in FORBIDDEN:
        raise _refusal(token.upper(), f" If {token} is a name of yours, put it in backticks.")
    if token.upper() == "CALL" and after[:1] not in (["{"], ["("]):  # not a subquery
        called = "".join(after)
        if not called.startswith(tuple(f"{name}(" for name in PROCEDURES)):
            raise _refusal("CALL", f" It may call only {', '.join(PROCEDURES)}.")


def _dotted_name(tokens: list[str]) -> str:
    name = tokens.pop()
    while len(tokens) > 1 and tokens.pop() == ".":
        name = f"{tokens.pop()}.{name}"
    return name


def _tokens(text: str) -> list[str]:
    matches = [match for match in TOKEN.finditer(text) if not match["comment"]]
    if unclosed := next((match[0] for match in matches if match["unclosed"]), None):
        raise QueryError(
            f"The query opens a {unclosed} and never closes it. Pass words as parameters."
        )
    return [match[0] for match in matches]


def _refusal(what: str, hint: str = "") -> QueryError:
    return QueryError(f"A query may only read the graph, so {what} is refused.{hint}")
