"""Sums gcov's counts for src/ by folder, and lists the lines that nothing reached.

usage: coverage.py BUILD
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

LEAST_PERCENT = 90


def read_counts(build: Path) -> dict[str, dict[int, int]]:
    """By file and line. A header's lines are summed over the files that include it."""
    counts: dict[str, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    notes = [str(build / source.with_suffix(".gcno")) for source in Path("src").rglob("*.c")]
    output = subprocess.run(["gcov", "--json-format", "--stdout", *notes], check=True, capture_output=True).stdout
    for document in output.splitlines():
        for file in json.loads(document)["files"]:
            if file["file"].startswith("src/"):
                for line in file["lines"]:
                    counts[file["file"]][line["line_number"]] += line["count"]
    return counts


def main() -> int:
    build = Path(sys.argv[1])
    reached: dict[str, list[bool]] = defaultdict(list)
    missed = []
    for file, lines in sorted(read_counts(build).items()):
        for folder in (str(Path(file).parent), "total"):
            reached[folder] += [count > 0 for count in lines.values()]
        missed += [f"{file}:{line}\n" for line, count in sorted(lines.items()) if count == 0]
    (build / "missed.txt").write_text("".join(missed), encoding="utf-8")
    for folder, flags in sorted(reached.items()):
        print(f"{folder:24} {sum(flags):6} of {len(flags):6} lines {100 * sum(flags) / len(flags):6.1f}%")
    print(f"The lines that no test reached are in {build / 'missed.txt'}")
    if 100 * sum(reached["total"]) < LEAST_PERCENT * len(reached["total"]):
        print(f"coverage is below {LEAST_PERCENT}%", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
