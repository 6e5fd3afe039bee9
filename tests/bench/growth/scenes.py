"""Shapes of JSON scenes and of their definitions."""

import random
from pathlib import Path

from .shape import MESH, shape, write


@shape(20, "s.json --no-report")
def tagging_systems(folder: Path, n: int) -> None:
    """The scene's size is fixed and each object is tagged once, so memory should not grow."""
    pick = random.Random(1)
    write(folder / "s.json", {
        "types": {"V": {"usage": 1, "fields": {"k": "u32"}}, **{f"U{i}": {} for i in range(n)}},
        "systems": [{"name": f"S{i}", "query": {"all": ["V"], "where": {"V.k": i}}, "add": {f"U{i}": {}}}
                    for i in range(n)],
        "objects": [{"name": f"o{i}", "components": {"V": {"k": pick.randrange(n)}, **MESH}} for i in range(100000)]})


@shape(500, "s.json")
def many_systems(folder: Path, n: int) -> None:
    write(folder / "s.json", {
        "types": {**{f"T{i}": {"usage": 1} for i in range(n)}, **{f"U{i}": {} for i in range(n)}},
        "systems": [{"name": f"S{i}", "query": {"all": [f"T{i}"]}, "add": {f"U{i}": {}}} for i in range(n)],
        "objects": [{"name": f"o{i}", "components": {f"T{i % n}": {}}} for i in range(5 * n)]})


@shape(1000, "s.json")
def many_rules(folder: Path, n: int) -> None:
    rules = [{"name": f"r{i}", "message": "m", "query": {"all": [f"T{i}", "Light"]}} for i in range(n)]
    write(folder / "s.json", {"types": {f"T{i}": {"usage": 1} for i in range(n)}, "checks": {"rules": rules},
                              "objects": [{"name": f"o{i}", "components": {f"T{i % n}": {}}} for i in range(5 * n)]})


@shape(100, "check levels")
def shared_library(folder: Path, n: int) -> None:
    """Each scene includes one library of n prefab files, and uses ten of them."""
    for i in range(n):
        write(folder / f"p/{i}.json", {"objects": [{"components": MESH, "children": [{"components": MESH}] * 5}]})
        write(folder / f"levels/{i}.json",
              {"include": ["../all.json"], "objects": [{"prefab": f"P{(i + j) % n}"} for j in range(10)]})
    write(folder / "all.json", {"prefabs": {f"P{i}": {"file": f"p/{i}.json"} for i in range(n)}})
