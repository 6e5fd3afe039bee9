"""Shapes of simulations."""

from pathlib import Path

from .shape import MESH, shape, write


@shape(4000, "simulate s.json r.json")
def bullets(folder: Path, n: int) -> None:
    """About five are alive at a time."""
    write(folder / "s.json", {
        "types": {"Gun": {"usage": 0, "fields": {"shot": "entity"}}},
        "prefabs": {"B": {"components": {"Motion": {"velocity": [1, 0, 0]}}, "children": [{"components": MESH}]}},
        "objects": [{"components": {"Gun": {"shot": "@B"}}}]})
    write(folder / "r.json", {"steps": [step for i in range(n) for step in (
        {"tick": i + 1, "do": "spawn", "prefab": "@B", "name": f"b{i}"},
        {"tick": i + 5, "do": "despawn", "entity": f"b{i}"})]})


@shape(500, "simulate s.json r.json")
def despawned_ships(folder: Path, n: int) -> None:
    hull = {"Container": {"kind": "frame", "size": [10, 10, 10]}, "Motion": {"velocity": [0, 0, 1]}}
    ships = [{"name": f"s{i}", "position": [30 * i, 0, 0], "components": hull} for i in range(n)]
    crates = [{"name": f"c{i}", "position": [30 * i, 0, 0], "components": {"FrameAttachment": {"container": f"s{i}"}}}
              for i in range(n)]
    write(folder / "s.json", {"objects": [*ships, *crates]})
    write(folder / "r.json", {"ticks": 4, "steps": [{"tick": 1, "do": "despawn", "entity": f"s{i}"} for i in range(n)]})
