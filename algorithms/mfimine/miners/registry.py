"""From an algorithm's name to its miner. Nothing is imported until it is used."""

import inspect
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from mfimine.job import Miner
from mfimine.kernels.jit import source_digest

DEFAULT_ALGORITHM = "pads-simd"


@dataclass(frozen=True)
class Algorithm:
    name: str
    summary: str
    target: str  # "module:function"
    options: Mapping[str, Any] = field(default_factory=dict)
    parallel: bool = False

    def miner(self, options: Mapping[str, Any]) -> Miner:
        """The miner, with its own switches and then `options` set."""
        function = pkgutil.resolve_name(self.target)
        known = list(inspect.signature(function).parameters)[1:]
        if unknown := [name for name in options if name not in known]:
            raise ValueError(
                f"{self.name} has no option {unknown[0]!r}. It has: {', '.join(known) or 'none'}."
            )
        return partial(function, **{**self.options, **options})

    def code_digest(self) -> str:
        """A hash that changes whenever this miner's code does."""
        return source_digest(Path(inspect.getfile(pkgutil.resolve_name(self.target))).parent)


def _pads(name: str, summary: str, *switched_off: str) -> Algorithm:
    return Algorithm(name, summary, "mfimine.miners.pads:mine", dict.fromkeys(switched_off, False))


_OPTIMISATIONS = ("reduced_counting", "pattern_expansion", "head_growth")
_BUILT_IN = (
    Algorithm(
        "pads-simd",
        "this project's own: PADS's search on vectorised bitmaps",
        "mfimine.miners.pads_simd:mine",
        parallel=True,
    ),
    _pads("pads", "PADS (Zeng, 2007): probing and reordering on FP-trees"),
    _pads("pads-noopt", "PADS without its three optimisations", *_OPTIMISATIONS),
    Algorithm("fpmax", "FPMax* (Grahne and Zhu, 2003)", "mfimine.miners.fpmax:mine"),
    Algorithm("lcm", "LCMmax (Uno, Kiyomi and Arimura, 2004)", "mfimine.miners.lcm:mine"),
    Algorithm("mafia", "MAFIA (Burdick, Calimlim and Gehrke, 2001)", "mfimine.miners.mafia:mine"),
    Algorithm("hbmfi-lp", "HBMFI-LP (Rahman et al., 2009)", "mfimine.miners.hbmfi_lp:mine"),
    _pads("pads-no-reduced-counting", "PADS without reduced counting", "reduced_counting"),
    _pads("pads-no-pattern-expansion", "PADS without pattern expansion", "pattern_expansion"),
    _pads("pads-no-head-growth", "PADS without head growth", "head_growth"),
    _pads("pads-no-reordering", "pads-noopt without reordering", *_OPTIMISATIONS, "reordering"),
)


def algorithms() -> list[Algorithm]:
    """Every algorithm that has a name here."""
    return list(_BUILT_IN)


def find_algorithm(name: str) -> Algorithm:
    for algorithm in algorithms():
        if algorithm.name == name:
            return algorithm
    names = ", ".join(algorithm.name for algorithm in algorithms())
    raise ValueError(f"Unknown algorithm {name!r}. Choose from: {names}.")
