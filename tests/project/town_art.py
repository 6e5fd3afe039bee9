"""Writes the models and the sound of the example project: town_art.py FOLDER.

A model is a few meshes, and a mesh is a few solids, each of one colour.
"""
import json
import math
import pathlib
import struct
import sys
import wave
from typing import Any, NamedTuple

Point = tuple[float, float, float]
Outline = list[tuple[float, float]]

COLOURS = {
    "brick": [0.6, 0.3, 0.2], "grass": [0.3, 0.5, 0.2], "glass": [0.6, 0.8, 0.9], "iron": [0.2, 0.2, 0.25],
    "leaves": [0.1, 0.4, 0.15], "paint": [0.9, 0.9, 0.85], "red": [0.7, 0.1, 0.1], "stone": [0.5, 0.5, 0.5],
    "water": [0.1, 0.3, 0.5], "wood": [0.5, 0.35, 0.2],
}


class Solid(NamedTuple):
    """What lies between two convex polygons with as many corners, both anticlockwise from above."""
    colour: str
    bottom: list[Point]
    top: list[Point]


def rectangle(width: float, depth: float, x: float = 0, z: float = 0) -> Outline:
    return [(x + i * width / 2, z + j * depth / 2) for i, j in ((-1, -1), (-1, 1), (1, 1), (1, -1))]


def octagon(radius: float) -> Outline:
    return [(round(radius * math.sin(i * math.pi / 4), 3), round(radius * math.cos(i * math.pi / 4), 3))
            for i in range(8)]


def solid(colour: str, low: float, high: float, bottom: Outline, top: Outline | None = None) -> Solid:
    return Solid(colour, [(x, low, z) for x, z in bottom], [(x, high, z) for x, z in top or bottom])


def triangles(corners: int) -> list[int]:
    indices = []
    for i in range(corners):
        after = (i + 1) % corners
        indices += [i, after, corners + after, i, corners + after, corners + i]
    for i in range(1, corners - 1):
        indices += [0, i + 1, i, corners, corners + i, corners + i + 1]
    return indices


DECK = [(-5.0, -15.0), (-5.0, 9.0), (0.0, 17.0), (5.0, 9.0), (5.0, -15.0)]
MODELS = {
    "barrel": {"Barrel": [solid("wood", -0.5, 0.5, octagon(0.4))]},
    "buildings": {
        "House": [solid("paint", 0, 5, rectangle(8, 7)), solid("red", 5, 8, rectangle(9, 8), rectangle(9, 0))],
        "Warehouse": [solid("brick", 0, 7, rectangle(20, 12)),
                      solid("iron", 7, 9, rectangle(21, 13), rectangle(21, 0))],
        "Door": [solid("wood", 0, 2.2, rectangle(1.2, 0.2))],
        "Window": [solid("glass", -0.6, 0.6, rectangle(1, 0.1))],
    },
    "crane": {
        "Tower": [solid("red", 0, 14, rectangle(3, 3), rectangle(1, 1))],
        "Jib": [solid("red", 0, 1, rectangle(1, 18, 0, 5)), solid("iron", -2, 0, rectangle(2, 2, 0, -3))],
    },
    "crate": {"Crate": [solid("wood", -0.5, 0.5, rectangle(1, 1))]},
    "ground": {
        "Land": [solid("grass", -3, 0, rectangle(256, 128))],
        "Sea": [solid("water", -0.1, 0, rectangle(256, 128))],
        "Pier": [solid("stone", -3, 0, rectangle(8, 40))],
    },
    "key": {"Key": [solid("iron", 0, 0.05, rectangle(0.1, 0.3))]},
    "lamp": {"Lamp": [solid("iron", 0, 4, octagon(0.1)), solid("glass", 4, 4.5, octagon(0.3))]},
    "lighthouse": {"Lighthouse": [solid("paint", 0, 18, octagon(3.5), octagon(2)), solid("glass", 18, 20, octagon(1.5)),
                                  solid("red", 20, 22, octagon(2.2), octagon(0))]},
    "ship": {
        "Hull": [solid("iron", -3, 0, [(x * 0.6, z * 0.9) for x, z in DECK], DECK)],
        "Cabin": [solid("paint", 0, 4, rectangle(6, 5)), solid("red", 4, 7, octagon(0.7))],
    },
    "tree": {"Tree": [solid("wood", 0, 2, octagon(0.3)), solid("leaves", 2, 8, octagon(2.2), octagon(0))]},
}


def add_accessor(gltf: dict[str, Any], data: bytearray, packed: bytes, accessor: dict[str, Any]) -> int:
    gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
    gltf["accessors"].append({"bufferView": len(gltf["accessors"]), **accessor})
    data += packed + bytes(-len(packed) % 4)
    return len(gltf["accessors"]) - 1


def add_primitive(gltf: dict[str, Any], data: bytearray, part: Solid, material: int) -> dict[str, Any]:
    points = part.bottom + part.top
    indices = triangles(len(part.top))
    position = add_accessor(gltf, data, b"".join(struct.pack("<3f", *point) for point in points), {
        "componentType": 5126, "type": "VEC3", "count": len(points),
        "min": [min(axis) for axis in zip(*points)], "max": [max(axis) for axis in zip(*points)]})
    order = add_accessor(gltf, data, bytes(indices), {"componentType": 5121, "type": "SCALAR", "count": len(indices)})
    return {"attributes": {"POSITION": position}, "indices": order, "material": material}


def glb(meshes: dict[str, list[Solid]]) -> bytes:
    colours = sorted({part.colour for parts in meshes.values() for part in parts})
    data = bytearray()
    gltf: dict[str, Any] = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": list(range(len(meshes)))}],
        "nodes": [{"name": name, "mesh": index} for index, name in enumerate(meshes)],
        "materials": [{"name": name, "pbrMetallicRoughness": {"baseColorFactor": COLOURS[name] + [1]}}
                      for name in colours],
        "bufferViews": [], "accessors": []}
    gltf["meshes"] = [
        {"name": name, "primitives": [add_primitive(gltf, data, part, colours.index(part.colour)) for part in parts]}
        for name, parts in meshes.items()]
    gltf["buffers"] = [{"byteLength": len(data)}]
    text = json.dumps(gltf, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def write_horn(path: pathlib.Path) -> None:
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 1, 4000, 0, "NONE", ""))
        sound.writeframes(bytes(96 + 2 * (sample % 32) for sample in range(1000)))


if __name__ == "__main__":
    folder = pathlib.Path(sys.argv[1])
    for model, its_meshes in MODELS.items():
        (folder / f"{model}.glb").write_bytes(glb(its_meshes))
    write_horn(folder / "horn.wav")
