"""The graph as files for other tools: GraphML, and CSV for `neo4j-admin database import`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.csv

from wordkin.core.errors import WordkinError
from wordkin.graph import schema
from wordkin.graph.parts import DEFAULT_RANKS, Contents, Scope
from wordkin.graph.schema import Edge, Node
from wordkin.graph.store import Store
from wordkin.graph.taxonomy import Taxonomy

# GraphML and neo4j-admin both use Java's names.
TYPES = {
    schema.TEXT: "string",
    schema.INTEGER: "long",
    schema.REAL: "double",
    schema.FLAG: "boolean",
}
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
ARGUMENTS = "import.args"


def write_graphml(
    store: Store,
    path: Path,
    models: Sequence[str] | None = None,
    ranks: int = DEFAULT_RANKS,
    dense: bool = False,
) -> None:
    """Write one directed graph, in which each node's label and each edge's type is its `kind`."""
    contents = _contents(store, models, ranks, dense)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(_graphml(contents))


def write_neo4j_csv(
    store: Store,
    folder: Path,
    models: Sequence[str] | None = None,
    ranks: int = DEFAULT_RANKS,
    dense: bool = False,
) -> None:
    """Write a file for each label and type, and `import.args`, which lists them for the importer.

    In the folder, run `neo4j-admin database import full neo4j @import.args`.
    """
    contents = _contents(store, models, ranks, dense)
    folder.mkdir(parents=True, exist_ok=True)
    arguments = ["--multiline-fields=true"]
    for kind, table in contents.tables():
        if len(table):
            headers = [_header(kind, column) for column in kind.columns]
            pyarrow.csv.write_csv(table.rename_columns(headers), folder / f"{kind.name}.csv")
            option = "nodes" if isinstance(kind, Node) else "relationships"
            arguments.append(f"--{option}={kind.name}={kind.name}.csv")
    (folder / ARGUMENTS).write_text("\n".join(arguments) + "\n", "utf-8")


def _contents(store: Store, models: Sequence[str] | None, ranks: int, dense: bool) -> Contents:
    scope = Scope(None if models is None else tuple(models), ranks, dense)
    return Contents(store, Taxonomy.stored(store), scope)


def _header(kind: Node | Edge, column: str) -> str:
    if isinstance(kind, Node):
        keys = {kind.key: f"{kind.key}:ID({kind.name})"}
    else:
        keys = {
            "source": f":START_ID({kind.source.name})",
            "target": f":END_ID({kind.target.name})",
        }
    return keys.get(column, f"{column}:{TYPES[kind.columns[column]]}")


def _graphml(contents: Contents) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for domain, kinds in ("node", schema.NODES), ("edge", schema.EDGES):
        properties = {name: type for kind in kinds for name, type in kind.properties.items()}
        for name, type in {"kind": schema.TEXT, **properties}.items():
            attribute = f'attr.name="{name}" attr.type="{TYPES[type]}"'
            yield f'<key id="{domain[0]}_{name}" for="{domain}" {attribute}/>\n'
    yield '<graph edgedefault="directed">\n'
    for kind, table in contents.tables():
        for batch in table.to_batches(1 << 16):
            yield from _elements(kind, batch)
    yield "</graph>\n</graphml>\n"


def _elements(kind: Node | Edge, batch: pa.RecordBatch) -> Iterator[str]:
    if isinstance(kind, Node):
        tag = "node"
        heads = [f'id="{kind.name}:{key}"' for key in _texts(batch[0])]
    else:
        tag = "edge"
        heads = [
            f'source="{kind.source.name}:{source}" target="{kind.target.name}:{target}"'
            for source, target in zip(_texts(batch[0]), _texts(batch[1]), strict=True)
        ]
    columns = [
        [
            "" if v is None else f'<data key="{tag[0]}_{name}">{v}</data>'
            for v in _texts(batch[name])
        ]
        for name in kind.properties
    ]
    label = f'<data key="{tag[0]}_kind">{kind.name}</data>'
    for head, *data in zip(heads, *columns, strict=True):
        yield f"<{tag} {head}>{label}{''.join(data)}</{tag}>\n"


def _texts(column: pa.Array) -> list[Any]:
    """A column's values, fit to stand in XML."""
    if column.type != schema.TEXT:
        return column.to_pylist()
    coded = column.dictionary_encode()
    distinct = pa.array(map(_xml, coded.dictionary.to_pylist()), schema.TEXT)
    return distinct.take(coded.indices).to_pylist()


def _xml(text: str) -> str:
    if NOT_XML.search(text):
        raise WordkinError(f"GraphML cannot hold the control character in {text!r}. Export to CSV.")
    return escape(text, {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})
