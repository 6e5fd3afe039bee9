"""The benchmark city in the other shapes that scene files come in."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]


def write(document: Node, path: Path, indent: int | None = None) -> None:
    separators = (",", ": ") if indent else (",", ":")
    with path.open("w", encoding="utf-8") as file:
        file.write(json.dumps(document, indent=indent, separators=separators))


def indented(city: Node, path: Path) -> None:
    write(city, path, indent=2)


def single_root(city: Node, path: Path) -> None:
    write({**city, "objects": [{"name": "world", "children": city["objects"]}]}, path)


def flat(city: Node, path: Path) -> None:
    """Every object at the top, with an id of its own and its parent's."""
    objects: list[Node] = []

    def add(node: Node, parent: str | None) -> None:
        own = f"n{len(objects)}"
        keys = {key: value for key, value in node.items() if key != "children"}
        objects.append({"id": own, **({"parent": parent} if parent else {}), **keys})
        for child in node.get("children", []):
            add(child, own)

    for root in city["objects"]:
        add(root, None)
    write({**city, "objects": objects}, path)


def prefabs(city: Node, path: Path) -> None:
    """Each building and ship as an instance, with its own name and pose, of the first of its kind."""
    library: Node = {}

    def instances(district: Node) -> Iterator[Node]:
        for node in district.get("children", []):
            kind = node["name"].split("_")[0]
            library.setdefault(kind, node)
            yield {"prefab": kind, **{key: node[key] for key in ("name", "position", "rotation")}}

    objects = [{**district, "children": list(instances(district))} for district in city["objects"]]
    write({**city, "prefabs": library, "objects": objects}, path)


SHAPES: dict[str, Callable[[Node, Path], None]] = {
    "indented": indented, "single-root": single_root, "flat": flat, "prefabs": prefabs}
