"""Single-instruction operations that numba does not expose."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _counting(emit: Callable[[Any, Any], Any]) -> Callable[[Any], int]:
    def typed(_typing: Any, word: Any) -> Any:
        return types.int64(types.uint64), lambda _c, builder, _s, args: emit(builder, args[0])

    return cast(Callable[[Any], int], intrinsic(typed))


def _unsigned(_typing: Any, index: Any) -> Any:
    return types.uint64(types.int64), lambda _c, _builder, _s, args: args[0]


_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)

popcount = _counting(lambda builder, word: builder.ctpop(word))
trailing_zeros = _counting(lambda builder, word: builder.cttz(word, _ZERO_IS_DEFINED))
leading_zeros = _counting(lambda builder, word: builder.ctlz(word, _ZERO_IS_DEFINED))

# `array[at(i)]` skips numba's test for a negative index, which also blocks vectorisation.
at = cast(Callable[[Any], int], intrinsic(_unsigned))
