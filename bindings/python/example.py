"""Fails if a plan opens anything to the whole internet: `python example.py PLAN`."""

import sys
from pathlib import Path

import plandiff

plan = Path(sys.argv[1]).read_bytes()
opened = [
    resource["address"]
    for resource in plandiff.diff(plan)["resources"]
    if any("0.0.0.0/0" in str(change.get("after")) for change in resource["changes"])
]
if opened:
    print(plandiff.render(plan, only=opened), end="")
    sys.exit(3)
