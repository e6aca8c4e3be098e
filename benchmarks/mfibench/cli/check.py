"""`mfibench check`: the conformance suite, on any miner."""

import tempfile
from typing import Annotated

from typer import Argument, Exit, Option

from mfibench.conformance import subjects, suite
from mfibench.conformance.judge import Fault

SHOWN_ROWS = 40


def command(
    algorithm: Annotated[
        str, Argument(help="A name, path/to/file.py:Name, or a native program's path.")
    ],
    study: Annotated[
        str | None, Option(help="A study file that defines ALGORITHM as a program or variant.")
    ] = None,
    inputs: Annotated[int, Option(help="The number of random inputs.", min=0)] = 300,
    seed: Annotated[int, Option(help="The seed of the random inputs.")] = 0,
    timeout: Annotated[float, Option(help="Seconds for one input.", min=0.1, max=1e6)] = 60,
) -> None:
    """Check a miner's answers, and print the smallest input that it gets wrong."""
    with subjects.find_subject(algorithm, study) as subject:
        passed = unfinished = 0
        for outcome in suite.check(subject, timeout, inputs, seed):
            passed += outcome.passed
            print(f"{outcome.group:<20}{_tally(outcome)}", flush=True)
            if outcome.fault and outcome.failed:
                _show(algorithm, suite.smallest(subject, outcome.fault, timeout))
                raise Exit(1)
            unfinished += outcome.fault is not None
    caveat = " that it finished" if unfinished else ""
    print(f"{algorithm} passed: it is right on all {passed} inputs{caveat}.")


def _tally(outcome: suite.Outcome) -> str:
    tally = f"{outcome.passed} passed"
    if outcome.fault is None:
        return tally
    if outcome.failed:
        return f"{tally}; FAILED: {outcome.fault.case.name}"
    return f"{tally}; not finished: {outcome.fault.case.name} ({outcome.fault.details[0]})"


def _show(algorithm: str, fault: Fault) -> None:
    rows = fault.case.rows
    print(f"\n{algorithm} failed. The smallest failing input found:")
    if len(rows) <= SHOWN_ROWS:
        print(f"  rows = {rows}")
    else:
        with tempfile.NamedTemporaryFile("w", prefix="failing-", suffix=".dat", delete=False) as f:
            f.writelines(" ".join(map(str, row)) + "\n" for row in rows)
        print(f"  {len(rows):,} rows, saved in {f.name}")
    print(f"  min_count = {fault.case.min_count}")
    print("What is wrong:", *fault.details, sep="\n  ")
