"""Shapes of JSON scenes and of their definitions."""

import random
from pathlib import Path
from typing import Any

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


@shape(100, "check levels")
def shared_includes(folder: Path, n: int) -> None:
    """As above, but the library includes a file for each prefab, and each scene has a folder of its own."""
    for i in range(n):
        write(folder / f"p/{i}.json", {"prefabs": {f"P{i}": {"children": [{"components": MESH}]}}})
        write(folder / f"levels/{i}/level.json", {
            "include": ["../../all.json"],
            "objects": [{"prefab": f"P{(i + j) % n}", "position": [j, 0, 0]} for j in range(10)]})
    write(folder / "all.json", {"include": [f"p/{i}.json" for i in range(n)]})


@shape(2000, "s.json")
def bakers_on_one_component(folder: Path, n: int) -> None:
    """Each baker reads one field of the component, and adds a component of its own."""
    write(folder / "s.json", {
        "types": {f"T{i}": {"fields": {"v": "u32"}} for i in range(n)},
        "bakers": [{"name": f"B{i}", "authoring": "A", "usage": [], "add": {f"T{i}": {"v": {"from": f"f{i}"}}}}
                   for i in range(n)],
        "objects": [{"components": {"A": {f"f{i}": i + j for i in range(n)}}} for j in range(5)]})


@shape(2000, "s.json")
def system_with_many_types(folder: Path, n: int) -> None:
    write(folder / "s.json", {
        "types": {f"{letter}{i}": {"usage": 1} for i in range(n) for letter in "TU"},
        "systems": [{"name": "S", "query": {"all": [f"T{i}" for i in range(n)]},
                     "add": {f"U{i}": {} for i in range(n)}, "remove": [f"T{i}" for i in range(n)]}],
        "objects": [{"components": {f"T{i}": {} for i in range(n)}}]})


def systems_for_one_object_each(folder: Path, n: int, value: dict[str, Any]) -> None:
    write(folder / "s.json", {
        "types": {**{f"T{i}": {"usage": 1} for i in range(n)}, "R": {"fields": {"to": "entity", "count": "u32"}}},
        "systems": [{"name": f"S{i}", "query": {"all": [f"T{i}"]}, "add": {"R": value}} for i in range(n)],
        "objects": [{"name": f"o{i}", "position": [i, 0, 0], "components": {f"T{i // 10}": {}} if i % 10 == 0 else MESH}
                    for i in range(10 * n)]})


@shape(300, "s.json")
def systems_with_references(folder: Path, n: int) -> None:
    systems_for_one_object_each(folder, n, {"to": f"o{10 * n - 1}"})


@shape(300, "s.json")
def systems_with_expressions(folder: Path, n: int) -> None:
    systems_for_one_object_each(folder, n, {"count": {"expr": "#self.name"}})


@shape(300, "s.json")
def systems_that_search(folder: Path, n: int) -> None:
    systems_for_one_object_each(folder, n, {"count": {"expr": "#near(self, 2)"}})


@shape(300, "s.json")
def rules_that_search(folder: Path, n: int) -> None:
    rules = [{"name": f"r{i}", "message": "m", "query": {"all": [f"T{i}"], "if": "#near(self, 2) > 9"}}
             for i in range(n)]
    write(folder / "s.json", {
        "types": {f"T{i}": {"usage": 1} for i in range(n)}, "checks": {"rules": rules},
        "objects": [{"position": [i, 0, 0], "components": {f"T{i // 10}": {}} if i % 10 == 0 else MESH}
                    for i in range(10 * n)]})


@shape(5000, "s.json")
def overrides_on_one_instance(folder: Path, n: int) -> None:
    write(folder / "s.json", {
        "prefabs": {"P": {"children": [{"name": f"c{i}", "components": MESH} for i in range(n)]}},
        "objects": [{"prefab": "P", "overrides": {f"c{i}": {"position": [i, 0, 0]} for i in range(n)}}]})
