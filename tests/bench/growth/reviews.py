"""Shapes for `bake diff` and `bake explain`."""

import subprocess
from pathlib import Path
from typing import Any

from .scenes import shared_library
from .shape import MESH, shape, write

TWO_SCENES = "diff old.json new.json"
TWO_FOLDERS = "diff old new"


def wide_type(names: list[str], value: Any) -> dict[str, Any]:
    return {"types": {"T": {"usage": 1, "fields": dict.fromkeys(names, "u8")}},
            "objects": [{"components": {"T": dict.fromkeys(names, value)}}] * 3}


@shape(1500, TWO_SCENES, status=1)
def renamed_fields(folder: Path, n: int) -> None:
    for side in ("old", "new"):
        write(folder / f"{side}.json", wide_type([f"{side}{i}" for i in range(n)], 1))


@shape(3000, TWO_SCENES)
def respelled_fields(folder: Path, n: int) -> None:
    for side, value in (("old", 1), ("new", "1")):
        write(folder / f"{side}.json", wide_type([f"f{i}" for i in range(n)], value))


@shape(2000, TWO_SCENES, status=1)
def renamed_targets(folder: Path, n: int) -> None:
    for side in ("old", "new"):
        write(folder / f"{side}.json", {"targets": {f"{side}{i}": {"without": ["Light"]} for i in range(n)},
                                        "objects": [{"components": MESH}]})


@shape(90, TWO_SCENES, status=1)
def deep_moves(folder: Path, n: int) -> None:
    """Each object of 30 chains of depth n moves relative to its parent, whose path is in the change's words."""
    for side, x in (("old", 1), ("new", 2)):
        chain = f'{{"name": "n", "usage": 1, "position": [{x}, 0, 0], "children": [' * n + "]}" * n
        write(folder / f"{side}.json", f'{{"objects": [{", ".join([chain] * 30)}]}}')


@shape(200, TWO_FOLDERS, status=1)
def unchanged_library(folder: Path, n: int) -> None:
    """One scene changes, beside n that include a library of n prefab files."""
    for side, x in (("old", 1), ("new", 2)):
        shared_library(folder / side, n)
        write(folder / side / "edited.json", {"objects": [{"position": [x, 0, 0], "components": MESH}]})


@shape(150, TWO_FOLDERS)
def moved_scenes(folder: Path, n: int) -> None:
    """A folder of n copies of one scene is renamed, so each removed scene is like each added one."""
    for side in ("old", "new"):
        for i in range(n):
            write(folder / side / side / f"{i}.json", {"objects": [{"name": f"o{j}", "usage": 1} for j in range(10)]})


@shape(150, "diff --rev HEAD^..HEAD", status=1)
def committed_scenes(folder: Path, n: int) -> None:
    """One commit changes each of n scenes."""
    git = ["git", "-C", str(folder), "-c", "user.name=bench", "-c", "user.email=bench@example.com",
           "-c", "commit.gpgSign=false", "-c", "gc.auto=0"]
    for x in (1, 2):
        for i in range(n):
            write(folder / f"{i}.json", {"objects": [{"position": [x, 0, 0], "components": MESH}]})
        for command in ("init", "add .", "commit -m edit"):
            subprocess.run([*git, *command.split()], check=True, capture_output=True)


@shape(5000, "explain s.json rock --format json")
def explained_matches(folder: Path, n: int) -> None:
    write(folder / "s.json", {"objects": [{"name": f"rock{i}", "section": i, "components": MESH} for i in range(n)]})
