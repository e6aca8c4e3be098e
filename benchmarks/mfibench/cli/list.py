"""`mfibench list`: the algorithms that have a name here."""

import mfimine


def command() -> None:
    """List the algorithms: built in, adapted from installed libraries, and plugged in."""
    algorithms = mfimine.algorithms()
    width = max(len(algorithm.name) for algorithm in algorithms)
    for algorithm in algorithms:
        print(f"{algorithm.name:<{width}}  {algorithm.summary}{_remark(algorithm)}")


def _remark(algorithm: mfimine.Algorithm) -> str:
    if algorithm.built_in:
        return " (the default)" * (algorithm.name == mfimine.DEFAULT_ALGORITHM)
    try:
        algorithm.miner({})
    except ValueError as error:
        return f" (broken: {error})"
    return ""
