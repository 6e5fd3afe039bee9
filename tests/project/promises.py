"""Holds random scenes to what bake-project(5) promises of targets and cells: promises.py FIRST_SEED COUNT."""
import json
import math
import pathlib
import random
import subprocess
import sys

sys.path.insert(0, str(pathlib.Path(__file__).parent.parent / "blob"))
import reader  # noqa: E402

CELL = 16
DEFINITIONS = {
    "edition": 2,
    "streaming": {"cell": CELL},
    "targets": {"server": {"without": ["Light", "Motion", "Fan"]}, "low": {"drop": ["Decoration"]},
                "tool": {"without": ["Aim", "BoxCollider"], "drop": ["Motion"]}},
    "types": {"Aim": {"usage": ["None"], "fields": {"at": "entity[]", "key": "key"}}},
    # Both make an entity of one name, so ignoring the first could renumber the second's.
    "bakers": [{"name": name, "authoring": name, "entities": [{"name": "Dust", "usage": [usage], "add": add}]}
               for name, usage, add in (("Fan", "Dynamic", {}), ("Vent", "Renderable", {"Camera": {}}))],
    "prefabs": {"Shot": {"usage": 1, "children": [{"name": "Trail", "usage": 1}]}},
}


def random_scene(rng):
    count = 40
    ids = [number for number in range(count) if rng.random() < 0.3] or [0]
    top, lists = [], []

    def vector(least, most):
        return [round(rng.uniform(least, most), 2) for _ in range(3)]

    for number in range(count):
        choices = {
            "Light": {"kind": rng.choice(["point"] * 5 + ["directional"])}, "Motion": {}, "Decoration": {},
            "BoxCollider": [{"size": vector(1, 25)}, {"center": vector(-5, 5)}][:rng.randint(1, 2)],
            "RenderBounds": {"min": vector(-4, 0), "max": vector(0, 9)}, "Fan": {}, "Vent": {},
            "Aim": {"at": [rng.choice([f"#{rng.choice(ids)}", "@Shot", "."])], "key": f"#{rng.choice(ids)}"},
        }
        siblings = rng.choice(lists) if lists and rng.random() < 0.6 else top
        reach = 40 if siblings is top else 8
        one = {"name": rng.choice("ABC"), "position": vector(-reach, reach), "euler": vector(-180, 180), "children": [],
               "components": {name: value for name, value in choices.items() if rng.random() < 0.15}}
        if number in ids:
            one["id"] = str(number)
        if rng.random() < 0.05:
            one["components"]["LinkedEntityGroup"] = {}
        if rng.random() < 0.3:
            one["usage"] = rng.choice([0, 1, 2, 5])
        siblings.append(one)
        lists.append(one["children"])
    return {**DEFINITIONS, "objects": top}


def bake(target):
    """The blob's entities by path."""
    subprocess.run(["bake", "scene.json", "-qj1", "--no-report", *(["--target", target] if target else [])], check=True)
    blob = reader.Blob(pathlib.Path("scene.bin").read_bytes())
    entities = {one["path"]: one for part in blob.sections for _, one in blob.read_section(part)}
    for path, key in zip(blob.paths, blob.keys):
        entities[path]["key"] = key
    return entities


def find_groups(entities):
    groups = {path: {path} for path in entities}
    for path, one in entities.items():
        components = one["components"]
        for other in [components.get("Parent", {}).get("value"),
                      *components.get("LinkedEntityGroup", {}).get("value", [])]:
            joined = groups[path] | groups[other or path]
            groups.update(dict.fromkeys(joined, joined))
    return groups


def place(members):
    if any("Prefab" in one or one.get("Light", {}).get("kind") == "directional" for one in members):
        return 0
    points = [point for one in members for point in reader.extreme_points(one, True)]
    if not points:
        return 0
    xs, _, zs = zip(*points)
    if max(max(xs) - min(xs), max(zs) - min(zs)) > 2 * CELL:
        return 0
    x, z = (math.floor((min(axis) + max(axis)) / 2 / CELL) for axis in (xs, zs))
    return 0x80000000 | (x + 16384) << 15 | (z + 16384)


def check_cells(entities):
    groups = find_groups(entities)
    sections = {path: place([entities[member]["components"] for member in groups[path]]) for path in entities}
    references = [(path, at) for path, one in entities.items()
                  for at in one["components"].get("Aim", {}).get("at", []) if at]
    while crossing := [at for path, at in references if sections[at] not in (0, sections[path])]:
        sections.update(dict.fromkeys(groups[crossing[0]], 0))
    for path, one in entities.items():
        assert one["section"] == sections[path], f"{path} is in {one['section']}, not {sections[path]}"


def check_target(entities, whole, target):
    keys = {one["key"] for one in entities.values()}
    for path, one in entities.items():
        mine, full = one["components"], whole[path]["components"]
        assert one["key"] == whole[path]["key"], path
        assert ("Camera" in mine) == ("Camera" in full), f"{path} is another baker's entity"
        assert not set(mine) & {*target.get("without", []), *target.get("drop", [])}, path
        assert mine.get("Aim", {}).get("key", 0) in keys | {0}, path
        if "LocalToWorld" in mine and "LocalToWorld" in full:
            assert mine["LocalToWorld"] == full["LocalToWorld"], path


def main(first, count):
    cells = 0
    for seed in range(first, first + count):
        print("seed", seed, file=sys.stderr)
        pathlib.Path("scene.json").write_text(json.dumps(random_scene(random.Random(seed))))
        whole = bake(None)
        check_cells(whole)
        cells += len({one["section"] for one in whole.values()} - {0})
        for name, target in DEFINITIONS["targets"].items():
            entities = bake(name)
            check_cells(entities)
            check_target(entities, whole, target)
    assert cells > 3 * count
    print(count, "scenes")


main(*map(int, sys.argv[1:]))
