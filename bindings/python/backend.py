"""Builds the wheel with maturin, after making the parts that come from the rest of the repository.

Maturin packs a module or a program, and this wheel has both. The program is the root package's
own binary, so it starts without Python and cannot differ from the one that cargo installs.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import maturin

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def build_wheel(
    wheel_directory: str,
    config_settings: Mapping[str, object] | None = None,
    metadata_directory: str | None = None,
) -> str:
    add_command(maturin.get_maturin_pep517_args(config_settings))
    add_document_types()
    shutil.copy(ROOT / "docs/bindings.md", HERE / "README.md")
    for licence in ROOT.glob("LICENSE-*"):
        shutil.copy(licence, HERE)
    return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def add_command(maturin_arguments: list[str]) -> None:
    """Builds the command with the module's profile and for its target."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    shared, _ = parser.parse_known_args(maturin_arguments)
    flags = [f"--{name}={value}" for name, value in vars(shared).items() if value]
    build = ["cargo", "build", "--locked", "--message-format=json-render-diagnostics", *flags]
    messages = subprocess.check_output([*build, f"--manifest-path={ROOT / 'Cargo.toml'}"])
    [binary] = filter(None, (json.loads(line).get("executable") for line in messages.splitlines()))
    scripts = HERE / "wheel-data/scripts"
    shutil.rmtree(scripts, ignore_errors=True)
    scripts.mkdir(parents=True)
    shutil.copy(binary, scripts)


def add_document_types() -> None:
    generate = [
        *(sys.executable, "-m", "datamodel_code_generator"),
        f"--input={ROOT / 'docs/diff.schema.json'}",
        f"--output={HERE / 'plandiff/document.py'}",
        "--input-file-type=jsonschema",
        "--output-model-type=typing.TypedDict",
        "--no-use-closed-typed-dict",
        "--class-name=Diff",
        "--target-python-version=3.11",
        "--formatters=builtin",
        "--disable-timestamp",
    ]
    subprocess.run(generate, check=True)
