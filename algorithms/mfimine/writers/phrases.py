"""Pieces of text that Python spells once and compiled code copies many times."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from mfimine.kernels.csr import starts_of
from mfimine.kernels.jit import Array, Record, Records, step

BLOCK = 16  # text is copied in whole blocks, so a buffer needs this many spare bytes at its end
SPAN = np.dtype([("start", np.int64), ("length", np.int64)])


class Phrases(NamedTuple):
    spans: Records  # for each key, where its phrase is in `text`; of length 0 until it is learnt
    text: Array


class Phrasebook:
    """UTF-8 phrases for the keys below `size`. Only those that are met are spelt."""

    def __init__(self, size: int, spell: Callable[[Array], list[str]]) -> None:
        self.phrases = Phrases(np.zeros(size, SPAN), np.zeros(BLOCK, np.uint8))
        self.longest = 0
        self._spell, self._used = spell, 0

    def learn(self, keys: Array) -> None:
        spans, text = self.phrases
        new = np.flatnonzero(np.bincount(keys[spans["length"][keys] == 0]))
        spelt = [phrase.encode(errors="backslashreplace") for phrase in self._spell(new)]
        lengths = np.fromiter(map(len, spelt), np.int64)
        starts = self._used + starts_of(lengths)
        spans["start"][new], spans["length"][new] = starts[:-1], lengths
        if starts[-1] + BLOCK > len(text):
            text = np.pad(text, (0, starts[-1] + BLOCK))
        text[self._used : starts[-1]] = np.frombuffer(b"".join(spelt), np.uint8)
        self.phrases, self._used = Phrases(spans, text), starts[-1]
        self.longest = max(self.longest, int(lengths.max(initial=0)))


def _block_copy(_typing: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointers = [
            builder.gep(context.make_array(kind)(context, builder, array).data, [offset])
            for kind, array, offset in ((target, *arguments[:2]), (source, *arguments[2:]))
        ]
        cgutils.raw_memcpy(builder, *pointers, context.get_constant(types.intp, BLOCK), 1)

    return types.void(target, types.int64, source, types.int64), emit


_copy_block = cast(Callable[[Array, int, Array, int], None], intrinsic(_block_copy))


@step
def append(out: Array, filled: int, text: Array, span: Record) -> int:
    """Copy a phrase to `out[filled:]`, and return where it ends."""
    start, length = span.start, span.length
    _copy_block(out, filled, text, start)
    done = BLOCK
    while done < length:
        _copy_block(out, filled + done, text, start + done)
        done += BLOCK
    end: int = filled + length
    return end
