"""Write a git repository of many small cities for bench.py. Its last commit edits a prefab that a few of them use."""

import json
import subprocess
from pathlib import Path

from city import DEFINITIONS, City, Node

SCENES = 1000
AFFECTED = 10
OBJECTS = 1000


def commit(folder: Path) -> None:
    git = ["git", "-c", "gc.auto=0", "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    subprocess.run([*git, "add", "-A"], cwd=folder, check=True)
    subprocess.run([*git, "commit", "-qm", "edit"], cwd=folder, check=True)


def write_prefab(path: Path, height: int) -> None:
    path.write_text(json.dumps({"objects": [{"name": "Crane", "usage": ["Renderable"], "scale": [1, height, 1]}]}))


def write(folder: Path) -> None:
    """Each prefab is used by AFFECTED scenes, and every scene includes the same definitions."""
    for name in ("levels", "prefabs"):
        (folder / name).mkdir(parents=True)
    (folder / "game.json").write_text(json.dumps(DEFINITIONS))
    for index in range(SCENES):
        prefab = f"prefabs/crane{index // AFFECTED}.json"
        write_prefab(folder / prefab, 1)
        scene: Node = {"include": ["../game.json"], "prefabs": {"Crane": {"file": f"../{prefab}"}},
                       "objects": [*City(OBJECTS, index).districts(), {"prefab": "Crane"}]}
        (folder / f"levels/level{index}.json").write_text(json.dumps(scene, separators=(",", ":")))
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    commit(folder)
    write_prefab(folder / "prefabs/crane0.json", 2)
    commit(folder)
    subprocess.run(["git", "gc", "-q"], cwd=folder, check=True)
