"""The fresh process in which one Python miner is timed once. See `supervisor` for its messages."""

import gc
import json
import os
import pickle
import resource
import sys
import time
import traceback
from dataclasses import asdict
from pathlib import Path
from typing import Any

gc.disable()  # imports make many objects and no garbage

from numba.core import event  # noqa: E402

import mfimine  # noqa: E402
from mfibench.measure import snapshot, warm_up  # noqa: E402
from mfibench.measure.memory import PeakMemory, prime  # noqa: E402

LEAST_WARM_UP_SECONDS = 10
GRACE_SECONDS = 0.05
ATTEMPTS = 4
SETTLED_SECONDS = 0.5  # a spoilt run goes on this long, to reach its other kernels too


class _SpoiltError(Exception):
    """Machine code was compiled or loaded inside the clock."""


class Worker(event.Listener):  # type: ignore[misc]
    def __init__(self, folder: Path, pipe: int) -> None:
        self.folder, self.pipe = folder, pipe
        self.request = pickle.loads((folder / "request").read_bytes())
        self.allowance = self.request["setup_seconds"]
        self.compiling = 0
        self.compiled_at: float | None = None
        event.register("numba:compiler_lock", self)  # held to compile, and to load from the cache

    def on_start(self, _: Any) -> None:
        self.compiling += 1
        if self.compiling == 1:
            self.say(allow=self.request["setup_seconds"], baseline=None)

    def on_end(self, _: Any) -> None:
        self.compiling -= 1
        if not self.compiling:
            self.compiled_at = time.perf_counter()
            self.say(allow=self.allowance)

    def say(self, **message: Any) -> None:
        os.write(self.pipe, json.dumps(message).encode() + b"\n")

    def allow(self, seconds: float, baseline: int | None = None) -> None:
        self.allowance = seconds
        self.say(allow=seconds, baseline=baseline)

    def measure(self) -> dict[str, Any]:
        algorithm = mfimine.find_algorithm(self.request["algorithm"])
        algorithm.miner(self.request["options"])
        database = snapshot.restore(self.folder)
        warm_ups = warm_up.tiny_databases()
        if algorithm.built_in:
            warm_ups += warm_up.small_databases()
            # numba would spend a quarter of the start-up on finding BLAS, which they do not use.
            sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
        else:
            gc.enable()
        self.allow(max(self.request["timeout"], LEAST_WARM_UP_SECONDS))
        for tiny, min_count in warm_ups:
            self.mine(tiny, min_count, max_memory=None)
        gc.freeze()  # or a collection inside the clock would walk all of numba
        gc.enable()
        for attempts_left in reversed(range(ATTEMPTS)):
            self.allow(self.request["setup_seconds"])
            preparation = algorithm.prepare(database)
            prime(self.request["expected_bytes"])
            try:
                result = self.timed(database, self.stop_if_spoilt if attempts_left else None)
            except _SpoiltError:
                continue
            for clock in ("seconds", "cpu_seconds"):
                result[clock] -= preparation.packing_seconds
            if preparation.inputs:
                result["reads_objects"] = True
            if self.compiled_at is None:
                return result
        return result | {"note": "compiles on every call, inside the clock"}

    def timed(self, database: mfimine.Database, progress: Any) -> dict[str, Any]:
        min_count, max_memory = self.request["min_count"], self.request["max_memory"]
        with PeakMemory() as memory:
            self.compiled_at = None
            self.allow(self.request["timeout"] + GRACE_SECONDS, memory.baseline)
            sleeps, queued = _waits()
            cpu_started, started = _cpu_seconds(), time.perf_counter()
            answer, stats = self.mine(database, min_count, max_memory=max_memory, progress=progress)
            seconds, cpu_seconds = time.perf_counter() - started, _cpu_seconds() - cpu_started
        figures = {"seconds": seconds, "cpu_seconds": cpu_seconds, "peak_bytes": memory.bytes}
        sleeps_after, queued_after = _waits()
        if sleeps_after > sleeps:
            figures["blocked_seconds"] = max(0, seconds - cpu_seconds - (queued_after - queued))
        return figures | answer._asdict() | asdict(stats)

    def mine(
        self, database: mfimine.Database, min_count: int, **more: Any
    ) -> tuple[mfimine.Fingerprint, mfimine.Stats]:
        algorithm, options = self.request["algorithm"], self.request["options"]
        return mfimine.fingerprint(
            database, min_count=min_count, algorithm=algorithm, options=options, threads=1, **more
        )

    def stop_if_spoilt(self, _found: int) -> None:
        if self.compiled_at and time.perf_counter() - self.compiled_at > SETTLED_SECONDS:
            raise _SpoiltError


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _waits() -> tuple[int, float]:
    """How often this thread has slept, and its seconds in the core's queue, if Linux tells."""
    account = Path("/proc/thread-self/schedstat")
    queued = int(account.read_text().split()[1]) / 1e9 if account.exists() else 0
    return (resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw, queued) if queued else (0, 0)


def main() -> None:
    worker = Worker(Path(sys.argv[1]), int(sys.argv[2]))
    try:
        result = worker.measure()
    except MemoryError:
        result = {"status": "out-of-memory"}
    except Exception as error:
        note = type(error.__cause__ or error).__name__  # the message may hold a path
        printed = str(error) if isinstance(error, ValueError) else traceback.format_exc(-3)
        result = {"status": "crashed", "note": note, "printed": printed}
    worker.say(result=result)
    os._exit(0)


if __name__ == "__main__":
    main()
