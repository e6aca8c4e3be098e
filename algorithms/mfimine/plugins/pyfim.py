"""Christian Borgelt's pyfim. Its answers are passed on as they are, right or wrong."""

from typing import Any

import fim


def fpgrowth(rows: list[list[int]], min_count: int) -> Any:
    return fim.fpgrowth(rows, target="m", supp=-min_count, zmin=1)


def eclat(rows: list[list[int]], min_count: int) -> Any:
    return fim.eclat(rows, target="m", supp=-min_count, zmin=1)
