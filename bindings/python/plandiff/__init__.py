"""Turns Terraform and OpenTofu plan JSON into a diff that people can trust and read."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict, Unpack

from . import _native
from .document import Diff

__all__ = ["Diff", "DiffSettings", "Error", "Input", "RenderSettings", "diff", "render"]

Input: TypeAlias = str | bytes
"""The contents of a file, not its name."""


class Error(ValueError):
    """A plan, a schema or a setting is refused. The message never quotes a value."""


class DiffSettings(TypedDict, total=False):
    """Each does what the command's flag of that name does."""

    only: str | Sequence[str]
    exclude: str | Sequence[str]
    ignore: str | Sequence[str]
    action: str | Sequence[str]
    refresh_only: bool
    show_sensitive: bool


class RenderSettings(DiffSettings, total=False):
    """`names` has a name for each plan, such as its path, from which the labels are made."""

    names: Sequence[str | os.PathLike[str]]
    detail: Literal["summary", "folded", "expanded"]
    color: bool
    max_bytes: int
    title: str


def diff(
    plan: Input,
    schemas: Input | Iterable[Input] | None = None,
    **settings: Unpack[DiffSettings],
) -> Diff:
    """Returns the document of `plandiff diff --format json`, or raises `Error`."""
    return _native.diff([_bytes(plan)], _inputs(schemas), json.dumps(settings))


def render(
    plans: Input | Iterable[Input],
    format: str = "review",
    schemas: Input | Iterable[Input] | None = None,
    **settings: Unpack[RenderSettings],
) -> str:
    """Returns what `plandiff diff --format FORMAT` prints, or raises `Error`.

    What any of the plans marks as sensitive is hidden in all of them.
    """
    spelled = json.dumps({"format": format, **settings}, default=os.fspath)
    return _native.render(_inputs(plans), _inputs(schemas), spelled)


def _inputs(given: Input | Iterable[Input] | None) -> list[bytes]:
    if given is None:
        return []
    # A parsed plan is iterable too, but its keys are no plans.
    if isinstance(given, str | bytes | bytearray | Mapping) or not isinstance(given, Iterable):
        return [_bytes(given)]
    return [_bytes(item) for item in given]


def _bytes(given: object) -> bytes:
    if isinstance(given, str):
        return given.encode()
    if isinstance(given, bytes | bytearray):
        return bytes(given)
    raise TypeError(f"expected a file's contents as str or bytes, not {type(given).__name__}")
