"""A hint to the processor, for passes that jump about in arrays larger than its cache."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from mfimine.kernels.llvm import call_llvm

AHEAD = 24  # iterations: enough to cover the wait for memory
CACHED = 1 << 15  # a table with no more entries stays in the cache, and needs no hints
_READ_DATA_AND_KEEP = [ir.Constant(ir.IntType(32), flag) for flag in (0, 3, 1)]


def _prefetch(_typing: Any, array: Any, index: Any) -> Any:
    def write(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        element = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        address = builder.bitcast(element, ir.IntType(8).as_pointer())
        call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, *_READ_DATA_AND_KEEP)

    return types.void(array, types.int64), write


# prefetch(array, i) starts to load `array[i]`. An index outside the array does no harm.
prefetch = cast(Callable[[Any, Any], None], intrinsic(_prefetch))
