"""Records what the command does, for both packages to repeat: `python cases.py COMMAND FOLDER`.

FOLDER gets `cases.json` and the inputs that it names. A case has `plans`, `schemas` and
`settings`, and the command's `output` or its `error`.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

CORPUS = Path(__file__).resolve().parent.parent / "corpus"
MAX_DEPTH = 256
PROVIDER = "example.com/demo/demo"


@dataclass
class Case:
    plans: list[str]
    schemas: list[str] = field(default_factory=list)
    settings: dict[str, object] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    is_refused: bool = False


def corpus(folder: Path, formats: list[str]) -> Iterator[Case]:
    """Every plan in every format, without and with its schema, and then all at once."""
    shutil.copytree(CORPUS, folder / "corpus")
    plans = sorted(path.relative_to(folder) for path in folder.glob("corpus/**/plan.json"))
    for plan in plans:
        yield from in_formats(formats, [str(plan)], [])
        if (folder / (schema := plan.with_name("schema.json"))).exists():
            yield from in_formats(formats, [str(plan)], [str(schema)])
    yield from in_formats(formats, [str(plan) for plan in plans], [])


def in_formats(formats: list[str], plans: list[str], schemas: list[str]) -> Iterator[Case]:
    return (Case(plans, schemas, {"format": name}, [f"--format={name}"]) for name in formats)


def settings() -> Iterator[Case]:
    names = ["aws-secrets", "aws-drift", "core-refresh-only", "seed-gke-first-run"]
    plans = [f"corpus/plans/{name}/plan.json" for name in names]
    spellings: list[tuple[dict[str, object], list[str]]] = [
        ({}, []),
        ({"only": "aws_ssm_*"}, ["--only=aws_ssm_*"]),
        ({"exclude": ["module.*", "aws_db_*"]}, ["--exclude=module.*", "--exclude=aws_db_*"]),
        ({"ignore": ["password"]}, ["--ignore=password"]),
        ({"action": ["create", "destroy"]}, ["--action=create,destroy"]),
        ({"refresh_only": True}, ["--refresh-only"]),
        ({"show_sensitive": True}, ["--show-sensitive"]),
        ({"detail": "summary"}, ["--summary"]),
        ({"detail": "expanded"}, ["--expand"]),
        ({"color": True}, ["--color=always"]),
        ({"title": "prod"}, ["--title=prod"]),
        ({"format": "markdown", "max_bytes": 3000}, ["--format=markdown", "--max-bytes=3000"]),
    ]
    return (Case(plans, [], given, flags) for given, flags in spellings)


def awkward(folder: Path, formats: list[str]) -> Iterator[Case]:
    """The deepest input allowed, files as people save them, and what must be refused."""

    def save(name: str, text: str, encoding: str = "utf-8") -> list[str]:
        (folder / name).write_bytes(text.encode(encoding))
        return [name]

    def yaml(leaf: str) -> str:
        keys = "".join(f"{' ' * level}v:\n" for level in range(MAX_DEPTH - 8))
        return json.dumps(f"{keys}{' ' * MAX_DEPTH}v: {leaf}\n")

    def documents(leaf: str) -> str:
        return objects(MAX_DEPTH, json.dumps(lists(MAX_DEPTH, json.dumps(lists(MAX_DEPTH, leaf)))))

    deepest = {
        "objects": update(lambda leaf: objects(MAX_DEPTH, leaf)),
        "lists": update(lambda leaf: lists(MAX_DEPTH, leaf)),
        "created": change("create", after=lists(MAX_DEPTH, "1")),
        "json": update(lambda leaf: json.dumps(objects(MAX_DEPTH - 2, leaf))),
        "yaml": update(yaml),
        "secret": update(documents, after_sensitive=objects(MAX_DEPTH, "true")),
    }
    for name, plan in deepest.items():
        yield from in_formats(formats, save(f"deep-{name}.json", plan), [])
    sets = '["set",' * MAX_DEPTH + '"number"' + "]" * MAX_DEPTH
    yield from in_formats(formats, ["deep-lists.json"], save("sets.json", schema(sets)))

    small = update(lambda leaf: f'"caf\u00e9 {leaf}"')
    copy = change("create", after='"CANARY-171bdd26-ssm-new"')
    yield Case(save("utf-16.json", small, "utf-16"))
    yield Case(save("stream.json", f"{small}\n{copy}\n"))
    yield Case(["corpus/plans/aws-secrets/plan.json", *save("copy.json", copy)])

    refused = {
        "too-deep": change("create", after=lists(MAX_DEPTH + 1, "1")),
        "far-too-deep": change("create", after=objects(100_000, "1")),
        "cut-off": small[:-20],
        "empty": "",
        "brackets": "[" * 100_000,
        "state": '{"format_version": "1.0", "values": {}}',
        "unreadable-entry": '{"format_version": "1.2", "resource_changes": [7]}',
    }
    for name, text in refused.items():
        yield Case(save(f"{name}.json", text), is_refused=True)
    yield Case(save("latin-1.json", small, "latin-1"), is_refused=True)


def objects(levels: int, leaf: str) -> str:
    return '{"v":' * levels + leaf + "}" * levels


def lists(levels: int, leaf: str) -> str:
    return "[" * levels + leaf + "]" * levels


def update(value: Callable[[str], str], **masks: str) -> str:
    return change("update", before=value("1"), after=value("2"), **masks)


def change(action: str, **trees: str) -> str:
    """Returns a plan whose attribute `v` has these texts in these trees."""
    fields = "".join(f'"{tree}":{objects(1, value)},' for tree, value in trees.items())
    return (
        '{"format_version":"1.2","resource_changes":[{"address":"demo_vm.web","type":"demo_vm",'
        f'"name":"web","provider_name":"{PROVIDER}",'
        f'"change":{{{fields}"before_sensitive":{{}},"actions":["{action}"]}}}}]}}'
    )


def schema(of_v: str) -> str:
    resource = {"demo_vm": {"block": {"attributes": {"v": {"type": "TYPE"}}}}}
    providers = {PROVIDER: {"resource_schemas": resource}}
    return json.dumps({"format_version": "1.0", "provider_schemas": providers}).replace(
        '"TYPE"', of_v
    )


def main(command: str, folder: Path) -> None:
    def run(*arguments: str) -> subprocess.CompletedProcess[bytes]:
        line = [command, "diff", "--no-config", *arguments]
        return subprocess.run(line, cwd=folder, capture_output=True, check=False)

    def record(case: Case) -> dict[str, object]:
        done = run(*case.plans, *(f"--schema={path}" for path in case.schemas), *case.flags)
        if done.returncode != int(case.is_refused):
            sys.exit(f"{case} ended with {done.returncode}: {done.stderr.decode()}")
        if case.is_refused:
            return asdict(case) | {"error": done.stderr.decode().partition("error: ")[2].strip()}
        return asdict(case) | {"output": done.stdout.decode()}

    folder.mkdir(parents=True, exist_ok=True)
    # The command lists its formats when given a wrong one, so a new one is checked at once.
    [choices] = re.findall(r"possible values: (.*)\]", run("--format=?").stderr.decode())
    formats = choices.split(", ")
    cases = [*corpus(folder, formats), *settings(), *awkward(folder, formats)]
    with ThreadPoolExecutor(2) as pool:
        (folder / "cases.json").write_text(json.dumps(list(pool.map(record, cases))))
    print(f"recorded {len(cases)} cases in the formats {choices}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
