"""A small process that runs one command on one core, within limits, and leaves nothing running.

Its orders are the first line of its standard input. The end of that input means that the driver is
gone, however it died. The outcome goes to standard output.

A command that is `talking` gets a pipe's descriptor as its last argument, and writes JSON lines:
`allow` restarts the time limit, `baseline` is memory that does not count, `result` is passed on.
"""

import ctypes
import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

import psutil

from mfibench.measure.memory import status_bytes

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
POLL_SECONDS = 0.02
LONGEST_SCAN_GAP = 0.5  # finding children reads every process's entry, so it is done less often
KEPT_OUTPUT_BYTES = 1 << 13

_prctl = ctypes.CDLL(None).prctl


class Supervisor:
    def __init__(self, orders: dict[str, Any]) -> None:
        self.orders = orders
        self.events: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self.outcome: dict[str, Any] = {"ending": "exited", "peak_bytes": 0, "processes": 1}
        self.printed = b""
        self.baseline = None if orders["talking"] else 0
        self.family: list[psutil.Process] = []

    def run(self) -> dict[str, Any]:
        _prctl(PR_SET_CHILD_SUBREAPER, 1)  # a process that escapes its parent is still ours
        signal.signal(signal.SIGTERM, lambda *_: self.events.put({"ending": "abandoned"}))
        try:
            readers = self._start()
        except OSError as error:
            return self.outcome | {"exit_code": 127, "printed": str(error)}
        try:
            self._watch()
        finally:
            _kill_family()
        for reader in readers:
            reader.join()
        while not self.events.empty():
            if "result" in (event := self.events.get()):
                self.outcome |= event
        return self.outcome | {"printed": self.printed.decode(errors="replace")}

    def _start(self) -> list[threading.Thread]:
        orders, me = self.orders, psutil.Process()
        others = [core for core in me.cpu_affinity() if core != orders["core"]]
        (messages, talk), (output, printing) = os.pipe(), os.pipe()
        answer = orders["stdout"] and os.open(orders["stdout"], os.O_WRONLY | os.O_CREAT)
        me.cpu_affinity([orders["core"]])  # inherited, so the command never runs unpinned
        self.started = time.perf_counter()
        self.child = subprocess.Popen(
            orders["command"] + [str(talk)] * orders["talking"],
            stdin=subprocess.DEVNULL,
            stdout=answer or printing,
            stderr=printing,
            pass_fds=[talk] * orders["talking"],
            cwd=None if orders["talking"] else orders["folder"],
            preexec_fn=lambda: _prctl(PR_SET_PDEATHSIG, signal.SIGKILL),
        )
        me.cpu_affinity(others or [orders["core"]])
        os.close(talk)
        os.close(printing)
        _background(self._await_exit)
        _background(self._await_driver)
        return [
            _background(lambda: self._listen(os.fdopen(messages, "rb"))),
            _background(lambda: self._keep_output(output)),
        ]

    def _watch(self) -> None:
        deadline, next_scan = self.started + self.orders["allow"], 0.0
        while True:
            now = time.perf_counter()
            if now >= next_scan:
                self.family = psutil.Process().children(recursive=True)
                next_scan = now + min(now - self.started, LONGEST_SCAN_GAP)
            if self._sample_memory() > self.orders["max_memory"]:
                self.events.put({"ending": "out-of-memory"})
            try:
                event = self.events.get(timeout=min(POLL_SECONDS, (now - self.started) / 4))
            except queue.Empty:
                event = {"ending": "timeout"} if now > deadline else {}
            if "allow" in event:
                deadline = time.perf_counter() + event.pop("allow")
            self.baseline = event.pop("baseline", self.baseline)
            self.outcome |= event
            if "ending" in event:
                return

    def _sample_memory(self) -> int:
        """The most that the family has held together, or any one of it at its own peak."""
        sizes, peaks = [], [0]
        for process in self.family:
            with suppress(psutil.Error, OSError):
                sizes.append(process.memory_info().rss)
                peaks.append(status_bytes("VmHWM", process.pid))
        if self.baseline is None:  # still starting: the limit applies, and nothing is recorded
            return sum(sizes) - int(self.orders["setup_memory"])
        peak: int = max(self.outcome["peak_bytes"], max(sum(sizes), *peaks) - self.baseline)
        self.outcome |= {
            "peak_bytes": peak,
            "processes": max(self.outcome["processes"], len(sizes)),
        }
        return peak

    def _await_driver(self) -> None:
        while os.read(0, 1):
            pass
        self.events.put({"ending": "abandoned"})

    def _await_exit(self) -> None:
        with suppress(ChildProcessError):
            _, status, usage = os.wait4(self.child.pid, 0)
            seconds = time.perf_counter() - self.started
            # A child starts with its parent's peak, so only a higher one is its own.
            peak = usage.ru_maxrss * 1024
            self.events.put(
                {
                    "ending": "exited",
                    "exit_code": os.waitstatus_to_exitcode(status),
                    "seconds": seconds,
                    "cpu_seconds": usage.ru_utime + usage.ru_stime,
                    "own_peak_bytes": peak if peak > status_bytes("VmHWM") else 0,
                }
            )

    def _listen(self, messages: IO[bytes]) -> None:
        for line in messages:
            self.events.put(json.loads(line))

    def _keep_output(self, output: int) -> None:
        while chunk := os.read(output, 1 << 16):
            self.printed = (self.printed + chunk)[-KEPT_OUTPUT_BYTES:]


def _background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def _kill_family() -> None:
    while family := psutil.Process().children(recursive=True):
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        with suppress(ChildProcessError):
            os.wait()


def main() -> None:
    orders = json.loads(sys.stdin.buffer.readline())
    outcome = Supervisor(orders).run()
    if outcome["ending"] == "abandoned":
        shutil.rmtree(orders["folder"], ignore_errors=True)
    with suppress(BrokenPipeError):  # the driver is gone
        print(json.dumps(outcome), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
