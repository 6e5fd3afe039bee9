"""Measure `bake watch` on the city, split over 100 prefab files, for bench.py.

An edit moves one object and gives another a mesh that is new, and is saved by write-and-rename. Its time runs from
that rename to the blob's own, which follows the fsync. The clean bake is the whole process, with no report, since
`watch` writes none.
"""

import filecmp
import json
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from city import DEFINITIONS, City, Node

FILES = 100


@dataclass
class Figures:
    objects: int
    edits: int
    clean_ms: float
    clean_with_report_ms: float
    edit_ms: float
    early_mib: float  # the most that was resident in the third tenth of the edits, once it has settled
    late_mib: float  # and in the last


def write_scene(folder: Path, objects: int) -> list[Node]:
    parts: list[Node] = [{"objects": City(objects // FILES, seed).districts()} for seed in range(FILES)]
    for index, part in enumerate(parts):
        (folder / f"part{index}.json").write_text(json.dumps(part, separators=(",", ":")))
    scene = {**DEFINITIONS, "prefabs": {f"Part{i}": {"file": f"part{i}.json"} for i in range(FILES)},
             "objects": [{"prefab": f"Part{i}"} for i in range(FILES)]}
    (folder / "scene.json").write_text(json.dumps(scene))
    return parts


def time_clean_bake(bake: str, folder: Path, *options: str) -> float:
    start = time.perf_counter()
    subprocess.run([bake, "scene.json", "-q", "-o", "clean.bin", *options], cwd=folder, check=True)
    return time.perf_counter() - start


def resident_mib(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def save_edit(folder: Path, parts: list[Node], number: int) -> int:
    """Returns the time of the save, in nanoseconds."""
    index = number * 37 % FILES
    district = parts[index]["objects"][0]
    district["children"][0]["position"][0] = number
    district["components"] = {"MeshRenderer": {"mesh": f"edit{number}.glb"}}
    (folder / "saving").write_text(json.dumps(parts[index], separators=(",", ":")))
    saved = time.time_ns()
    os.rename(folder / "saving", folder / f"part{index}.json")
    return saved


def await_new_file(path: Path, old_inode: int) -> int:
    """Returns when it was seen, in nanoseconds."""
    deadline = time.monotonic() + 60
    while path.stat().st_ino == old_inode:
        if time.monotonic() > deadline:
            raise TimeoutError("bake watch wrote nothing")
        time.sleep(0.0005)
    return time.time_ns()


def measure(bake: str, objects: int = 100_000, edits: int = 1000) -> Figures:
    bake = os.path.abspath(bake)
    latencies: list[float] = []
    memory: list[float] = []
    clean: list[float] = []
    with_report: list[float] = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = write_scene(folder, objects)
        command = [bake, "watch", "scene.json", "-o", "live.bin", "--format", "json"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as watcher:
            try:
                assert watcher.stdout is not None and json.loads(watcher.stdout.readline())["written"]
                for number in range(edits):
                    inode = (folder / "live.bin").stat().st_ino
                    saved = save_edit(folder, parts, number)
                    latencies.append((await_new_file(folder / "live.bin", inode) - saved) / 1e6)
                    assert json.loads(watcher.stdout.readline())["filesRead"] >= 1
                    time.sleep(0.01)  # it frees the pass's memory
                    memory.append(resident_mib(watcher.pid))
                    # In among the edits, so that both meet the same noise.
                    if (edits - 1 - number) % max(edits // 15, 1) == 0:
                        with_report.append(time_clean_bake(bake, folder) * 1000)
                        clean.append(time_clean_bake(bake, folder, "--no-report") * 1000)
                        assert filecmp.cmp(folder / "live.bin", folder / "clean.bin", shallow=False)
            finally:
                watcher.terminate()
    tenth = max(edits // 10, 1)
    figures = [statistics.median(clean), statistics.median(with_report), statistics.median(latencies),
               max(memory[2 * tenth:3 * tenth]), max(memory[-tenth:])]
    return Figures(objects, edits, *(round(figure, 1) for figure in figures))
