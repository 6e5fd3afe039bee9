#!/usr/bin/env python3
"""Run the benchmarks and print a Markdown table. README.md, beside this file, has the method."""

import argparse
import contextlib
import json
import multiprocessing
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import city
import growth
import repository
import shapes
import watch

HERE = Path(__file__).resolve().parent
OBJECTS = 1_000_000
FIRST_RELEASE = "0999571"


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    processor: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.mebibytes:.0f} MiB"


def measure(command: list[str], statuses: tuple[int, ...] = (0,)) -> Cost:
    """What the command prints is dropped. It must exit with one of the statuses."""
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, file_actions=quiet), 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def row(work: str, measured: str, result: str, target: str, met: bool) -> None:
    print(f"| {work} | {measured} | {result} | {target} | {'yes' if met else 'NO'} |", flush=True)


def in_own_process(work: Callable[..., None], *arguments: Any) -> None:
    """For work that takes memory: the peak memory of a command starts from that of the process that runs it."""
    process = multiprocessing.Process(target=work, args=arguments)
    process.start()
    process.join()


def write_shapes(folder: Path) -> None:
    scene = json.loads((folder / "city.json").read_text(encoding="utf-8"))
    for name, write in shapes.SHAPES.items():
        write(scene, folder / "partial")
        (folder / "partial").rename(folder / f"{name}.json")


def write_edited(scene: Path, edited: Path) -> None:
    """Some of the turrets turn faster."""
    edited.write_bytes(scene.read_bytes().replace(b'"speed":1.5}', b'"speed":2.5}'))


def ship(number: int) -> dict[str, Any]:
    """Ten entities that all move: a turning ship, six parts of it, and three attached crates."""
    parts = [{"name": f"Part{i}", "position": [i, 2, -3], "scale": [1, 1 + i % 2, 1], "usage": ["Dynamic"]}
             for i in range(6)]
    crates = [{"name": f"Crate{i}", "position": [i, 1, 4], "components": {"FrameAttachment": {"container": ".."}}}
              for i in range(3)]
    return {"name": f"Ship{number}", "position": [50 * number, 0, 0], "children": parts + crates,
            "components": {"Motion": {"velocity": [0, 0.1, 5], "angularVelocity": [1, 7, 2]},
                           "Container": {"kind": "frame", "size": [20, 20, 20]}}}


class Bench:
    def __init__(self, build: Path, runs: int, chosen_shapes: list[str], unity_project: Path | None) -> None:
        self.build = build
        self.folder = build / "bench"
        self.runs = runs
        self.chosen_shapes = chosen_shapes
        self.unity_project = unity_project
        self.folder.mkdir(exist_ok=True)

    def city(self, name: str, count: int = OBJECTS, sensors: bool = False) -> Path:
        path = self.folder / name
        if not path.exists():
            print(f"writing {path}", file=sys.stderr)
            partial = path.with_stem("partial")
            subprocess.run([sys.executable, HERE / "city.py", str(count), partial, *["--sensors"] * sensors],
                           check=True)
            partial.rename(path)
        return path

    def bake(self, scene: Path, *options: str) -> list[str]:
        return [str(self.build / "bake"), str(scene), "-q", "-o", str(scene.with_suffix(".bin")), *options]

    def bake_unwritten(self, scene: Path, *options: str) -> list[str]:
        return [str(self.build / "bake"), str(scene), "-q", "-o", os.devnull, *options]

    def alternate(self, *commands: list[str], fastest: bool = False, statuses: tuple[int, ...] = (0,)) -> list[Cost]:
        """The median cost of each command, over rounds that run them in turn, after one to warm up.

        With `fastest`, the time is the least of three times as many rounds.
        """
        count = self.runs * (3 if fastest else 1)
        rounds = [[measure(command, statuses) for command in commands] for _ in range(count + 1)][1:]

        def typical(times: list[float]) -> float:
            return min(times) if fastest else statistics.median(times)

        return [Cost(typical([cost.seconds for cost in costs]), statistics.median(cost.mebibytes for cost in costs),
                     typical([cost.processor for cost in costs])) for costs in zip(*rounds)]

    def program(self, *command: Any) -> Any:
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def peer(self) -> None:
        scene, gltf = self.city("city.json"), self.city("city.gltf")
        gltfpack = ["gltfpack", "-kn", "-noq", "-i", str(gltf), "-o", str(self.folder / "packed.glb")]
        peer, plain, full, plain_unwritten, full_unwritten = self.alternate(
            gltfpack, self.bake(scene, "--no-report"), self.bake(scene),
            self.bake_unwritten(scene, "--no-report"), self.bake_unwritten(scene, "--report", os.devnull))
        for work, cost, least in (("A million objects, `--no-report`", plain, 16), ("With the report", full, 9)):
            ratio = peer.seconds / cost.seconds
            row(work, f"{cost}; gltfpack {peer}", f"{ratio:.1f} times as fast", str(least), ratio >= least)
        for work, cost in (("`--no-report`", plain_unwritten), ("with the report", full_unwritten)):
            print(f"| Without the disk, {work} | {cost} | {peer.seconds / cost.seconds:.1f} times as fast | | |")
        peak = max(plain.mebibytes, full.mebibytes)
        row("Peak memory", "the larger of those two", f"{peak:.0f} MiB", "550", peak <= 550)

    def scale(self) -> None:
        small, large = self.alternate(self.bake(self.city("tenth.json", OBJECTS // 10), "--no-report"),
                                      self.bake(self.city("city.json"), "--no-report"))
        time_ratio, memory_ratio = large.seconds / small.seconds, large.mebibytes / small.mebibytes
        row("100,000 objects to a million", f"{small}; {large}",
            f"{time_ratio:.1f} times the time, {memory_ratio:.1f} the memory", "12",
            max(time_ratio, memory_ratio) <= 12)

    def shape_cost(self, name: str, scale: int) -> Cost:
        """The cheapest of three runs."""
        shape = growth.SHAPES[name]
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            in_own_process(shape.write, Path(folder), shape.size * scale)
            costs = [measure([str(self.build / "bake"), *shape.command.split()], (shape.status,)) for _ in range(3)]
        return min(costs, key=lambda cost: cost.processor)

    def growth(self) -> None:
        for name in self.chosen_shapes:
            small, large = self.shape_cost(name, 1), self.shape_cost(name, 10)
            ratio, memory = large.processor / small.processor, large.mebibytes / small.mebibytes
            row(f"`{name}`, at ten times the size",
                f"{small.processor:.2f} to {large.processor:.2f} s, {small.mebibytes:.0f} to {large.mebibytes:.0f} MiB",
                f"{ratio:.1f} times the CPU", "15, or under 0.3 s", ratio <= 15 or large.processor < 0.3)
            if name == "tagging_systems":
                row(f"`{name}`, 20 systems to 200", "as above", f"{memory:.2f} times the memory", "1.5", memory <= 1.5)

    def first_release(self) -> Path:
        """Its program, built from this repository's history."""
        folder = self.folder / FIRST_RELEASE
        if not (folder / "build/bake").exists():
            print(f"building {folder}", file=sys.stderr)
            folder.mkdir(exist_ok=True)
            archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=HERE.parent.parent, check=True,
                                     stdout=subprocess.PIPE).stdout
            subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
            subprocess.run(["make"], cwd=folder, env={"PATH": os.environ["PATH"]}, check=True,
                           stdout=subprocess.DEVNULL)
        return folder / "build/bake"

    def against_first_release(self, work: str, folder: Path, arguments: list[str], least: int) -> None:
        programs = self.first_release(), self.build / "bake"
        with contextlib.chdir(folder):
            old, new = self.alternate(*([str(program), *arguments] for program in programs), statuses=(0, 1))
        speed, memory = old.seconds / new.seconds, old.mebibytes / new.mebibytes
        row(work, f"{new}; `{FIRST_RELEASE}` {old}", f"{speed:.1f} times as fast, in 1/{memory:.1f} of the memory",
            f"{least}, in 1/{least}", min(speed, memory) >= least)

    def unity(self) -> None:
        shape = growth.SHAPES["script_instances"]
        with tempfile.TemporaryDirectory() as folder:
            in_own_process(shape.write, Path(folder), shape.size * 10)
            self.against_first_release("`script_instances`, at ten times the size", Path(folder),
                                       shape.command.split(), 3)
        if self.unity_project:
            self.against_first_release(f"`check` of {self.unity_project.name}", self.unity_project,
                                       ["check", "-q", "Assets"], 3)
        else:
            print("no real Unity project is checked: give one as UNITY_PROJECT=FOLDER", file=sys.stderr)

    def diff(self) -> None:
        scene, edited = self.city("city.json"), self.folder / "edited.json"
        if not edited.exists():
            in_own_process(write_edited, scene, edited)
        for path in (scene, edited):
            measure(self.bake(path))
        self.against_first_release("`diff` of two reports of the city", self.folder,
                                   ["diff", "city.report.json", "edited.report.json"], 2)

    def threads(self) -> None:
        one, two = self.alternate(*(self.bake(self.city("city.json"), "--no-report", f"-j{n}") for n in (1, 2)))
        ratio = one.seconds / two.seconds
        row("Two threads against one", f"{two}; {one}", f"{ratio:.2f} times as fast", "1.5", ratio >= 1.5)

    def shapes(self) -> None:
        nested = self.city("city.json")
        scenes = [self.folder / f"{name}.json" for name in shapes.SHAPES]
        if not all(scene.exists() for scene in scenes):
            print("writing the city in other shapes", file=sys.stderr)
            in_own_process(write_shapes, self.folder)
        base, *costs = self.alternate(*(self.bake(scene, "--no-report") for scene in (nested, *scenes)))
        for scene, cost in zip(scenes, costs):
            per_object = cost.seconds / base.seconds
            per_byte = per_object * nested.stat().st_size / scene.stat().st_size
            row(f"The same objects, {scene.stem}", f"{cost}; nested {base.seconds:.3f} s",
                f"{per_object:.2f} times per object, {per_byte:.2f} per byte", "2", min(per_object, per_byte) <= 2)

    def edition(self) -> None:
        scene, project = self.city("city.json"), self.folder / "project"
        city.write_project(project)
        modes: dict[str, list[str]] = {"`--no-report`": ["--no-report"], "with the report": []}
        for work, options in modes.items():
            first, second = self.alternate(self.bake(scene, *options),
                                           self.bake(scene, *options, "--project", str(project)), fastest=True)
            ratio = second.seconds / first.seconds
            row(f"Edition 2 with models, bounds and cells, {work}", f"{second}; edition 1 {first}",
                f"{ratio:.2f} times as long", "1.4", ratio <= 1.4)

    def definitions(self, name: str, content: dict[str, Any]) -> list[str]:
        """The options that add these definitions to a bake."""
        path = self.folder / f"{name}.definitions.json"
        path.write_text(json.dumps(content), encoding="utf-8")
        return ["--no-report", "--with", str(path)]

    def expressions(self) -> None:
        for work, scene, with_lua, without in (
                ("A baker's expression", self.city("sensors.json", sensors=True), city.SQUARING, city.COPYING),
                ("A system's condition", self.city("city.json"), city.tagging({"if": "self.position.y < -9000"}),
                 city.tagging({"all": ["Low"]}))):
            cost, base = self.alternate(self.bake_unwritten(scene, *self.definitions("lua", with_lua)),
                                        self.bake_unwritten(scene, *self.definitions("plain", without)), fastest=True)
            each = (cost.processor - base.processor) / OBJECTS * 1e9
            threads = cost.processor / cost.seconds
            row(f"{work} on a million objects",
                f"{cost.processor:.3f} s of CPU in {cost.seconds:.3f}; without Lua {base.processor:.3f} "
                f"in {base.seconds:.3f}", f"{each:.0f} ns each; {threads:.1f} cores busy", "250",
                each <= 250 and threads >= 1.5)

    def searches(self) -> None:
        for call in ("near(self, 5)", "inside(self.position)"):
            options = self.definitions("search", city.searching(call))
            small, large = self.alternate(self.bake(self.city("tenth.json", OBJECTS // 10), *options),
                                          self.bake(self.city("city.json"), *options))
            ratio = large.seconds / small.seconds
            row(f"A rule that calls `{call}`, from 100,000 objects to a million", f"{small}; {large}",
                f"{ratio:.1f} times the time", "15", ratio <= 15)

    def blob(self) -> Path:
        measure(self.bake(self.city("city.json"), "--no-report"))
        return self.folder / "city.bin"

    def load(self) -> None:
        result = self.program(self.build / "bench-load", self.blob(), self.city("city.json"), str(self.runs))
        ratio = result["cjson"] / result["blob"]
        row("Open, verify and read the blob", f"{result['blob']:.3f} s; cJSON on the scene {result['cjson']:.2f} s",
            f"{ratio:.0f} times as fast", "50", ratio >= 50)

    def tick(self) -> None:
        result = self.program(self.build / "bench-tick", self.blob())
        for threads, key, least in (("one thread", "oneThread", 3), ("two", "twoThreads", 5)):
            ratio = result["cglm"] / result[key]
            row(f"A tick of {result['movers']:,} movers on {threads}",
                f"{result[key]:.1f} ns each; cglm {result['cglm']:.1f}; memcpy {result['memcpy']:.1f}",
                f"{ratio:.1f} times as fast", str(least), ratio >= least)

    def verify(self) -> None:
        scene, recording = self.folder / "fleet.json", self.folder / "fleet.jsonl"
        simulate = [str(self.build / "bake"), "simulate", str(scene.with_suffix(".bin"))]
        scene.write_text(json.dumps({"objects": [ship(number) for number in range(100)]}), encoding="utf-8")
        measure(self.bake(scene))
        if not recording.exists():
            print(f"writing {recording}", file=sys.stderr)
            measure([*simulate, "--ticks", "3600", "--record", str(recording)])
        verify = [*simulate, "--verify", str(recording)]
        rounds = [(self.program(self.build / "bench-lines", recording), measure(verify)) for _ in range(3)]
        cjson = statistics.median(seconds for seconds, _ in rounds)
        cost = sorted((cost for _, cost in rounds), key=lambda cost: cost.seconds)[1]
        ratio, cores = cost.seconds / cjson, cost.processor / cost.seconds
        row(f"`--verify` of 1,000 movers over 3,600 ticks ({recording.stat().st_size / 1e6:,.0f} MB)",
            f"{cost}; cJSON on the lines {cjson:.1f} s", f"{ratio:.2f} times as long; {cores:.1f} cores busy",
            "1.5, in 200 MiB", ratio <= 1.5 and cost.mebibytes < 200 and cores > 1.3)

    def live(self) -> None:
        result = watch.measure(str(self.build / "bake"))
        share = result.edit_ms / result.clean_ms
        row("`watch`: an edit to one of 100 files",
            f"{result.edit_ms} ms; clean {result.clean_ms} ms, or {result.clean_with_report_ms} with the report",
            f"{share:.2f} of a clean bake", "0.5", share <= 0.5)
        growth = result.late_mib / result.early_mib
        row(f"`watch`: memory over {result.edits:,} edits", f"{result.early_mib} MiB early, {result.late_mib} late",
            f"{growth:.2f} times", "1.1", growth <= 1.1)

    def revisions(self) -> None:
        folder = self.folder / "repository"
        if not folder.exists():
            print(f"writing {folder}", file=sys.stderr)
            partial = self.folder / "partial-repository"
            shutil.rmtree(partial, ignore_errors=True)
            repository.write(partial)
            partial.rename(folder)
        bake = str(self.build / "bake")
        with contextlib.chdir(folder):
            diff, check = self.alternate([bake, "diff", "--rev", "HEAD^..HEAD"], [bake, "check", "-q", "levels"],
                                         statuses=(0, 1))
        share = diff.seconds / check.seconds
        row(f"`diff --rev` that affects {repository.AFFECTED} of {repository.SCENES:,} scenes",
            f"{diff.seconds:.3f} s; `check` of all {check.seconds:.3f} s", f"{share:.2f} of the time", "1/3",
            share <= 1 / 3)


def main() -> None:
    parts: dict[str, Callable[[Bench], None]] = {
        part.__name__: part
        for part in (Bench.peer, Bench.scale, Bench.growth, Bench.unity, Bench.diff, Bench.threads, Bench.shapes,
                     Bench.edition, Bench.expressions, Bench.searches, Bench.tick, Bench.load, Bench.verify,
                     Bench.live, Bench.revisions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds bake")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--shapes", nargs="+", choices=growth.SHAPES, default=list(growth.SHAPES), metavar="NAME",
                        help="the shapes that the part `growth` runs")
    parser.add_argument("--unity-project", type=lambda text: Path(text).resolve(), metavar="FOLDER",
                        help="a real project, for the part `unity`")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    bench = Bench(arguments.build.resolve(), arguments.runs, arguments.shapes, arguments.unity_project)
    print("| Work | Measured | Result | Target | Met |\n|---|---|---|---|---|", flush=True)
    for name in arguments.only:
        parts[name](bench)


if __name__ == "__main__":
    main()
