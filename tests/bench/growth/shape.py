"""What a shape is, and the list of them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Writer = Callable[[Path, int], None]
MESH = {"MeshRenderer": {"mesh": "m"}}


@dataclass(frozen=True)
class Shape:
    write: Writer
    size: int
    command: str
    status: int


SHAPES: dict[str, Shape] = {}


def shape(size: int, command: str, status: int = 0) -> Callable[[Writer], Writer]:
    """Register a writer. `command` is bake's arguments, run in the folder written, and `status` its exit status."""
    def register(writer: Writer) -> Writer:
        SHAPES[writer.__name__] = Shape(writer, size, command, status)
        return writer
    return register


def write(path: Path, content: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
