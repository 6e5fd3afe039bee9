"""Shapes of glTF files, in edition 2."""

from pathlib import Path
from typing import Any

from .shape import shape, write

BAKE = "level.gltf -q"


def level(folder: Path, nodes: list[dict[str, Any]], **parts: Any) -> None:
    write(folder / "bake.json", {"format": "bake-project", "version": 1, "edition": 2})
    write(folder / "level.gltf", {"asset": {"version": "2.0"}, "nodes": nodes, **parts})


@shape(4000, BAKE)
def gltf_meshes(folder: Path, n: int) -> None:
    """Each node has a mesh, a material and an animation of its own."""
    level(folder, [{"mesh": i} for i in range(n)],
          meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "material": i}]} for i in range(n)],
          materials=[{"name": f"m{i}"} for i in range(n)],
          accessors=[{"componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1]}],
          animations=[{"channels": [{"target": {"node": i, "path": "scale"}}]} for i in range(n)])


@shape(4000, BAKE)
def gltf_joints(folder: Path, n: int) -> None:
    level(folder, [{"mesh": 0, "skin": 0}, *({"name": "bone"} for _ in range(n))],
          meshes=[{"primitives": []}], skins=[{"joints": list(range(1, n + 1))}])


@shape(2000, BAKE)
def gltf_collections(folder: Path, n: int) -> None:
    """Each instance of a Blender collection repeats an id, and a pointer to a name that they all have."""
    nodes: list[dict[str, Any]] = []
    for i in range(n):
        nodes += [{"name": f"house{i}", "children": [3 * i + 1, 3 * i + 2]},
                  {"name": "door", "extras": {"id": "door", "usage": "Dynamic"}},
                  {"name": "switch", "extras": {"Switch.opens": {"name": "door", "type": "Object"}}}]
    level(folder, nodes)


@shape(4000, BAKE)
def gltf_properties(folder: Path, n: int) -> None:
    """One node has many components, and one component many fields."""
    level(folder, [{"extras": {**{f"C{i}.v": i for i in range(n)}, **{f"D.v{i}": i for i in range(n)}}}])
