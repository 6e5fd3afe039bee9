"""Shapes of simulations."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .shape import MESH, shape, write

Json = dict[str, Any]
SIMULATE = "simulate s.json r.json"
VERIFY = "simulate s.json r.json --verify v.jsonl"
BULLET = {"components": {"Motion": {"velocity": [1, 0, 0]}}, "children": [{"components": MESH}]}
BODY: Json = {"Rigidbody": {}, "SphereCollider": {}}


def write_run(folder: Path, objects: Iterable[Json], steps: Iterable[Json], **settings: Any) -> None:
    write(folder / "s.json", {"objects": list(objects)})
    write(folder / "r.json", {"steps": list(steps), **settings})


def write_spawner(folder: Path, prefab: Json, steps: Iterable[Json], **settings: Any) -> None:
    """A scene with nothing but the prefab @B."""
    write(folder / "s.json", {
        "types": {"Gun": {"usage": 0, "fields": {"shot": "entity"}}},
        "prefabs": {"B": prefab},
        "objects": [{"name": "Gun", "components": {"Gun": {"shot": "@B"}}}]})
    write(folder / "r.json", {"steps": list(steps), **settings})


def place(i: int, height: float = 0) -> list[float]:
    return [30 * (i % 100), height, 30 * (i // 100)]


def shots(n: int) -> list[Json]:
    """About five are alive at a time."""
    return [step for i in range(n) for step in (
        {"tick": i + 1, "do": "spawn", "prefab": "@B", "name": f"b{i}", "position": place(i % 10)},
        {"tick": i + 5, "do": "despawn", "entity": f"b{i}"})]


def write_recorded_shots(folder: Path, n: int) -> None:
    lines: list[Json] = [{"format": "bake-recording", "version": 1}]
    for i in range(n):
        gone = [{"path": f"b{i - 4}", "gone": True}] if i >= 4 else []
        lines.append({"tick": i + 1, "entities": [{"path": f"b{i}", "prefab": "@B"}, *gone]})
    write(folder / "v.jsonl", "".join(json.dumps(line) + "\n" for line in lines))


def ships_with_crates(n: int, kind: str) -> list[Json]:
    hull = {"Container": {"kind": kind, "size": [10, 10, 10]}, "Motion": {"velocity": [0, 0, 1]}, "Persistent": {}}
    ships = [{"name": f"s{i}", "position": place(i), "components": hull} for i in range(n)]
    crates = [{"name": f"c{i}", "position": place(i),
               "components": {"FrameAttachment": {"container": f"s{i}"}, "Persistent": {}}} for i in range(n)]
    return [*ships, *crates]


@shape(4000, SIMULATE)
def bullets(folder: Path, n: int) -> None:
    write_spawner(folder, BULLET, shots(n))


@shape(4000, SIMULATE + " --record v.jsonl --dump d.json")
def recorded_bullets(folder: Path, n: int) -> None:
    write_spawner(folder, BULLET, shots(n))


@shape(2000, SIMULATE + " --edition 2")
def networked_bodies(folder: Path, n: int) -> None:
    write_spawner(folder, {"components": BODY}, shots(n), workers=["a", "b"], clients=["c"], latency=3)


@shape(3000, SIMULATE)
def moved_bullets(folder: Path, n: int) -> None:
    moves = [{"tick": i + 2, "do": "move", "entity": f"b{i}", "position": [0, 1, 0], "ticks": 2} for i in range(n)]
    write_spawner(folder, BULLET, [*shots(n), *moves])


@shape(2000, SIMULATE)
def bullets_seen_by_lua(folder: Path, n: int) -> None:
    search = {"tick": 1, "until": n, "expect": {"entity": "Gun", "if": "#all('Motion') <= 6"}}
    write_spawner(folder, BULLET, [*shots(n), search])


@shape(3000, SIMULATE)
def absent_bullet_parts(folder: Path, n: int) -> None:
    """The part is stripped, so each name is looked up in the scene."""
    absent = [{"tick": i + 1, "expect": {"entity": f"b{i}/Note", "exists": False}} for i in range(n)]
    write_spawner(folder, {**BULLET, "children": [{"name": "Note"}]}, [*shots(n), *absent])


@shape(5000, SIMULATE)
def absent_objects(folder: Path, n: int) -> None:
    write_run(folder, ({"name": f"o{i}"} for i in range(n)),
              ({"tick": 0, "expect": {"entity": f"o{i}", "exists": False}} for i in range(n)))


@shape(4000, VERIFY)
def verified_bullets(folder: Path, n: int) -> None:
    write_spawner(folder, BULLET, ({"tick": i + 1, "expect": {"entity": f"b{i}", "parent": None}} for i in range(n)))
    write_recorded_shots(folder, n)


@shape(4000, "view s.json --verify v.jsonl -o page.html")
def viewed_bullets(folder: Path, n: int) -> None:
    write_spawner(folder, BULLET, [])
    write_recorded_shots(folder, n)


@shape(3000, VERIFY)
def recorded_parent_chain(folder: Path, n: int) -> None:
    write_run(folder, ({"name": f"o{i}", "usage": ["Dynamic"]} for i in range(n)), [])
    links = [{"path": f"o{i}", "components": {"Parent": {"value": f"o{i - 1}"}}} for i in range(1, n)]
    lines = [{"format": "bake-recording", "version": 1}, {"tick": 1, "entities": links}]
    write(folder / "v.jsonl", "".join(json.dumps(line) + "\n" for line in lines))


@shape(2000, SIMULATE)
def despawned_ships(folder: Path, n: int) -> None:
    write_run(folder, ships_with_crates(n, "frame"),
              ({"tick": 1, "do": "despawn", "entity": f"s{i}"} for i in range(n)), ticks=4)


@shape(1500, SIMULATE + " --edition 2")
def stowed_carriers(folder: Path, n: int) -> None:
    write_run(folder, ships_with_crates(n, "carrier"), (step for i in range(n) for step in (
        {"tick": 1, "do": "despawn", "entity": f"s{i}", "cargo": "stow"},
        {"tick": 3, "do": "restore", "entity": f"s{i}"})))


@shape(2000, SIMULATE)
def spawned_ships(folder: Path, n: int) -> None:
    ship = {"components": {"Container": {"kind": "frame", "size": [10, 10, 10]}},
            "children": [{"components": {"FrameAttachment": {}}}]}
    write_spawner(folder, ship, ({"tick": 1, "do": "spawn", "prefab": "@B", "name": f"s{i}", "position": place(i)}
                                 for i in range(n)))


@shape(1500, SIMULATE)
def ships_under_their_crates(folder: Path, n: int) -> None:
    """Each crate has to leave the ship that becomes its child."""
    write_run(folder, ships_with_crates(n, "carrier"), (step for i in range(n) for step in (
        {"tick": 1, "do": "detach", "entity": f"c{i}"},
        {"tick": 2, "do": "reparent", "entity": f"s{i}", "parent": f"c{i}"})))


@shape(100, SIMULATE)
def nested_containers(folder: Path, n: int) -> None:
    """Each of ten stacks is n deep."""
    write_run(folder, ({"position": [5000 * stack, 0, 0], "components": {"Container": {"size": [n + 1 - i] * 3}}}
                       for stack in range(10) for i in range(n)), [], ticks=10, workers=["a", "b"])


@shape(2000, SIMULATE)
def findings_among_steps(folder: Path, n: int) -> None:
    """A finding with no step of its own may be expected by any step of its tick."""
    crate = {"components": {"Container": {"size": [1, 1, 1]}},
             "children": [{"position": [0, 5, 0], "components": {"FrameAttachment": {"container": ".."}}}]}
    write_spawner(folder, crate, ({"tick": 1, "do": "spawn", "prefab": "@B", "name": f"s{i}", "position": place(i)}
                                  for i in range(n)))


@shape(300, "simulate s.json --ticks 50 --edition 2", 1)
def falling_bodies(folder: Path, n: int) -> None:
    """They fall past platforms that move."""
    platform = {"BoxCollider": {}, "Motion": {"velocity": [0, 0.1, 0]}}
    write_run(folder, (item for i in range(n) for item in (
        {"position": place(i), "components": BODY}, {"position": place(i, 10), "components": platform})), [])


@shape(300, "check --simulate -q levels")
def levels_in_one_folder(folder: Path, n: int) -> None:
    for i in range(n):
        write(folder / "levels" / f"{i}.json", {"objects": [{"components": MESH}]})
        write(folder / "levels" / f"{i}.replay.json", {"ticks": 1})
