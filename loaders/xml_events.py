"""Stream the elements of an XML file, within limits, and without fetching or expanding anything."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import IO
from xml.parsers import expat

from wordkin.core.errors import InputError

MAX_NESTING = 500
MAX_TAG_BYTES = 1 << 22
CHUNK_BYTES = 1 << 20


def xml_steps(
    stream: IO[bytes],
    name: object,
    start: Callable[[str, dict[str, str]], None],
    text: Callable[[str, str], None] | None = None,
    end: Callable[[str], None] | None = None,
) -> Iterator[None]:
    """Parse a chunk at each step: call `start(tag, attributes)`, `text(tag, piece)` and `end(tag)`.

    A `ValueError` from these is reported with the file's name and the line.
    """
    parser, open_tags = expat.ParserCreate(), list[str]()

    def enter(tag: str, attributes: dict[str, str]) -> None:
        open_tags.append(tag)
        if len(open_tags) > MAX_NESTING:
            raise ValueError(f"elements nest deeper than the limit of {MAX_NESTING}")
        start(tag, attributes)

    def leave(tag: str) -> None:
        open_tags.pop()
        if end:
            end(tag)

    def refuse_entity(entity: str, *_: object) -> None:
        raise ValueError(
            f"it declares the entity {entity!r}. Entities can expand without bound or fetch files,"
            " so they are refused. Write their text in place"
        )

    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler = enter
    parser.EndElementHandler = leave
    if text:
        parser.CharacterDataHandler = lambda piece: text(open_tags[-1], piece)
    parser.EntityDeclHandler = refuse_entity
    fed = 0
    try:
        while chunk := stream.read(CHUNK_BYTES):
            parser.Parse(chunk, False)
            fed += len(chunk)
            if fed - parser.CurrentByteIndex > MAX_TAG_BYTES:
                raise ValueError(f"a tag is longer than the limit of {MAX_TAG_BYTES:,} bytes")
            yield
        parser.Parse(b"", True)
        yield
    except expat.ExpatError as error:
        problem = f"this is not well-formed XML: {expat.ErrorString(error.code)}."
        raise InputError.at(name, error.lineno, problem) from None
    except (ValueError, LookupError) as error:  # the second is an unknown encoding
        raise InputError.at(name, parser.CurrentLineNumber, f"{error}.") from None
