"""Tests the installed wheel, in a folder that `cases.py` has filled."""

import json
import subprocess
import sys
import sysconfig
import threading
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path
from typing import Any

import plandiff

CASES: list[dict[str, Any]] = json.loads(Path("cases.json").read_bytes())
COMMAND = Path(sysconfig.get_path("scripts"), "plandiff")
PLAN = Path("corpus/plans/aws-secrets/plan.json").read_bytes()


def read(paths: list[str]) -> list[bytes]:
    return [Path(path).read_bytes() for path in paths]


def outcome(case: dict[str, Any]) -> tuple[str | None, str | None]:
    plans, schemas = read(case["plans"]), read(case["schemas"])
    try:
        return plandiff.render(
            plans, schemas=schemas, names=case["plans"], **case["settings"]
        ), None
    except plandiff.Error as error:
        return None, str(error)


def document(case: dict[str, Any]) -> object:
    return plandiff.diff(read(case["plans"])[0], read(case["schemas"]))


class SameAsTheCommand(unittest.TestCase):
    """Every call is made from a thread whose stack the deepest plans would overflow."""

    def setUp(self) -> None:
        self.addCleanup(threading.stack_size, threading.stack_size(64 << 10))
        self.pool = self.enterContext(ThreadPoolExecutor(2))

    def test_render_gives_its_output_or_its_error(self) -> None:
        for case, result in zip(CASES, self.pool.map(outcome, CASES), strict=True):
            with self.subTest(plans=case["plans"][:2], flags=case["flags"]):
                self.assertEqual(result, (case.get("output"), case.get("error")))

    def test_diff_gives_its_json(self) -> None:
        cases = [it for it in CASES if it["flags"] == ["--format=json"] and len(it["plans"]) == 1]
        self.assertTrue(cases)
        for case, result in zip(cases, self.pool.map(document, cases), strict=True):
            with self.subTest(plans=case["plans"]):
                self.assertEqual(result, json.loads(case["output"]))


class Calls(unittest.TestCase):
    def test_text_bytes_and_iterables_are_alike(self) -> None:
        for plans in (PLAN.decode(), [PLAN], iter([PLAN.decode()])):
            self.assertEqual(plandiff.render(plans), plandiff.render(PLAN))

    def test_plans_are_labelled_by_their_names_or_else_numbered(self) -> None:
        def labels(text: str) -> list[str]:
            return [json.loads(line)["label"] for line in text.splitlines()]

        names = [Path("envs/dev/plan.json"), Path("envs/prod/plan.json")]
        self.assertEqual(labels(plandiff.render([PLAN] * 2, "json", names=names)), ["dev", "prod"])
        self.assertEqual(labels(plandiff.render([PLAN] * 2, "json")), ["plan 1", "plan 2"])

    def test_diff_takes_filters(self) -> None:
        resources = plandiff.diff(PLAN, only="aws_db_*")["resources"]
        self.assertEqual({it["type"] for it in resources}, {"aws_db_instance"})

    def test_a_refusal_names_what_is_wrong(self) -> None:
        diff: Any = plandiff.diff
        render: Any = plandiff.render
        calls: dict[str, Callable[[], object]] = {
            "plans: expected at least one": lambda: render([]),
            "plan 2: the input is empty": lambda: render([PLAN, ""]),
            "plan: this is a binary plan": lambda: render(b"PK\x03\x04"),
            "plan: expected one plan, but found 2": lambda: diff(PLAN + PLAN),
            "schemas: this is not a file of provider schemas": lambda: diff(PLAN, PLAN),
            "format: there is no such format; choose from review": lambda: render(PLAN, "pdf"),
            "action: there is no such kind of action": lambda: diff(PLAN, action="mend"),
            "names: expected one for each plan": lambda: render(PLAN, names=["a", "b"]),
            "show_sensitive: expected true or false$": lambda: diff(PLAN, show_sensitive="no"),
            "colour: this call has no such setting": lambda: render(PLAN, colour=True),
            "format: this call has no such setting": lambda: diff(PLAN, format="html"),
        }
        for message, call in calls.items():
            with self.subTest(message), self.assertRaisesRegex(plandiff.Error, f"^{message}"):
                call()

    def test_a_path_or_a_parsed_plan_is_a_type_error(self) -> None:
        wrong: list[Any] = [Path("plan.json"), json.loads(PLAN), [7]]
        for plans in wrong:
            with self.assertRaisesRegex(TypeError, "a file's contents"):
                plandiff.render(plans)

    def test_other_threads_run_meanwhile(self) -> None:
        # With so long an interval, the worker keeps the GIL until it gives it up by itself.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        has_run, was_seen = threading.Event(), threading.Event()

        def work() -> None:
            for _ in range(1000):
                plandiff.render(PLAN)
                if has_run.is_set():
                    return was_seen.set()

        worker = threading.Thread(target=work)
        worker.start()
        has_run.set()
        worker.join()
        self.assertTrue(was_seen.is_set())


class Command(unittest.TestCase):
    def test_it_has_the_version_of_the_wheel(self) -> None:
        printed = subprocess.check_output([COMMAND, "--version"], text=True)
        self.assertEqual(printed.split(), ["plandiff", metadata.version("plandiff")])

    def test_it_prints_what_the_module_returns(self) -> None:
        printed = subprocess.check_output([COMMAND, "diff", "--no-config"], input=PLAN)
        self.assertEqual(printed.decode(), plandiff.render(PLAN))
