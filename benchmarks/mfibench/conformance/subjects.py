"""Running the miner under test so that its crash or endless loop is a finding, not our end."""

import multiprocessing
import os
import shutil
import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import mfimine
from mfibench.conformance.cases import Rows

MEMORY_BYTES = 1 << 30
MOST_ITEMSETS = 200_000  # far more than any right answer here has

Pairs = list[tuple[list[int], int]]
# Given rows, a minimum count and seconds, it answers, or raises one of the FAILURES.
Subject = Callable[[Rows, int, float], Pairs]
FAILURES = (TimeoutError, MemoryError, ChildProcessError)


def find_subject(name: str, study_name: str | None) -> AbstractContextManager[Subject]:
    """The study's program or variant `name`, or the algorithm, or else the executable."""
    from mfibench.studies import load_study
    from mfibench.studies.schema import Program

    if study := study_name and load_study(study_name):
        if name in study.programs:
            return nullcontext(partial(_run_program, study.programs[name]))
        if name in study.variants:
            return _python_miner(study.variants[name].algorithm, study.variants[name].options)
    try:
        mfimine.find_algorithm(name)
    except ValueError as error:
        if executable := shutil.which(name) or shutil.which(Path(name).absolute()):
            program = Program(command=[str(Path(executable).absolute())])
            return nullcontext(partial(_run_program, program))
        if name.endswith(".py"):
            raise
        if Path(name).is_file():
            raise ValueError(f"{name} is not executable. Try `chmod +x {name}`.") from None
        advice = "For a native program, give an executable's path, or its name and --study."
        if study:
            advice = f"The study adds: {', '.join([*study.variants, *study.programs]) or 'none'}."
        raise ValueError(f"{error} {advice}") from None
    return _python_miner(name, {})


def _run_program(program: Any, rows: Rows, min_count: int, seconds: float) -> Pairs:
    from mfibench.measure.programs import mine_with_program  # which needs Linux

    try:
        return mine_with_program(program, mfimine.load(rows), min_count, seconds)
    except ValueError as error:
        raise ChildProcessError(error) from None


@contextmanager
def _python_miner(algorithm: str, options: dict[str, Any]) -> Iterator[Subject]:
    """A built-in miner or a plug-in, in a process that is replaced whenever it is lost."""
    mfimine.find_algorithm(algorithm).miner(options)  # one that cannot load is bad usage
    worker = _Worker(algorithm, options)
    try:
        yield worker.mine
    finally:
        worker.stop()


class _Worker:
    def __init__(self, *miner: Any) -> None:
        self._miner = miner
        self._process: Any = None

    def mine(self, rows: Rows, min_count: int, seconds: float) -> Pairs:
        try:
            if self._process is None:
                self._start()
            self._pipe.send((rows, min_count))
            reply = self._pipe.recv() if self._pipe.poll(seconds) else None
        except (EOFError, ConnectionError):
            self._process.join(1)
            code = self.stop()
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            raise ChildProcessError(f"its process ended: {cause}") from None
        if reply is None:
            self.stop()
            raise TimeoutError(f"no answer in {round(seconds, 1):g} s")
        if isinstance(reply, Exception):
            raise reply
        return list(reply)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, *self._miner))
        self._process.start()
        theirs.close()
        self._pipe.recv()  # it is ready: start-up is not part of the time limit

    def stop(self) -> int:
        process, self._process = self._process, None
        if process is None:
            return 0
        process.kill()
        process.join()
        self._pipe.close()
        return int(process.exitcode)


def _serve(pipe: Connection, algorithm: str, options: dict[str, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops this process
    os.dup2(2, 1)  # what the miner prints is not part of the findings
    search = mfimine.Search([[1, 2], [1, 3]], min_count=1, algorithm=algorithm, options=options)
    if search.algorithm.built_in:
        list(search.batches())  # compiling is no more part of the time limit than importing
    pipe.send("ready")
    while True:
        rows, min_count = pipe.recv()
        try:
            result = mfimine.mine(
                rows,
                min_count=min_count,
                algorithm=algorithm,
                options=options,
                limit=MOST_ITEMSETS,
                max_memory=MEMORY_BYTES,
            )
            pipe.send([pair for batch in result.batches for pair in _pairs(batch, result)])
        except MemoryError:
            pipe.send(MemoryError("out of memory"))
        except Exception as error:
            pipe.send(ChildProcessError(str(error) or repr(error)))


def _pairs(batch: mfimine.Batch, result: mfimine.Result) -> Pairs:
    """Lists, not frozensets, which would hide an item that is given twice."""
    itemsets = batch.unpack()
    items, starts = result.database.labels[itemsets.items].tolist(), itemsets.starts.tolist()
    return [(items[starts[k] : starts[k + 1]], n) for k, n in enumerate(batch.supports.tolist())]
