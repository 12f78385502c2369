"""Times the installed package beside `json.loads`: `python bench.py PLAN...`."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import plandiff

RUNS = 7
CALLS: dict[str, Callable[[str], object]] = {
    "json.loads": json.loads,
    "render": plandiff.render,
    "diff": plandiff.diff,
}

for path in sys.argv[1:]:
    plan = Path(path).read_text(encoding="utf-8")
    times: dict[str, list[float]] = {name: [] for name in CALLS}
    # The calls take turns, so that a busy moment slows them all.
    for _ in range(RUNS):
        for name, call in CALLS.items():
            started = time.process_time()
            result = call(plan)
            times[name].append(time.process_time() - started)
            del result
    medians = {name: statistics.median(runs) for name, runs in times.items()}
    print(f"{path}, {Path(path).stat().st_size / 2**20:.0f} MiB, CPU time")
    for name, median in medians.items():
        print(f"  {name:<12}{median * 1000:6.0f} ms{median / medians['json.loads']:7.2f}")
