"""The two bitmap operations that numba cannot express. Both work on every processor."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from mfimine.kernels.jit import Array

BLOCK = 8  # words in a vector; the length of every bitmap is a multiple of it

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, BLOCK)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _load_vector(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=8)


def _count_shared(_typing: Any, bitmaps: Any, first: Any, second: Any, words: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(bitmaps)(context, builder, arguments[0]).data
        total = cgutils.alloca_once_value(builder, _VECTOR(None))
        with cgutils.for_range_slice(builder, _WORD(0), arguments[3], _WORD(BLOCK)) as (word, _):
            addresses = (builder.gep(data, [builder.add(start, word)]) for start in arguments[1:3])
            vectors = (_load_vector(builder, address) for address in addresses)
            ones = _call(builder, f"llvm.ctpop.v{BLOCK}i64", _VECTOR, builder.and_(*vectors))
            builder.store(builder.add(builder.load(total), ones), total)
        return _call(builder, f"llvm.vector.reduce.add.v{BLOCK}i64", _WORD, builder.load(total))

    return types.int64(bitmaps, types.int64, types.int64, types.int64), generate


def _extract_bit_by_bit(word: Any, mask: Any) -> Any:
    result = types.uint64(0)
    place = types.uint64(1)
    while mask:
        rest = mask & (mask - types.uint64(1))
        if word & (mask ^ rest):
            result |= place
        place += place
        mask = rest
    return result


def _extract_bits(_typing: Any, word: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if "+bmi2" in context.codegen().magic_tuple()[2].split(","):
            return _call(builder, "llvm.x86.bmi.pext.64", _WORD, *arguments)
        return context.compile_internal(builder, _extract_bit_by_bit, signature, arguments)

    return types.uint64(types.uint64, types.uint64), generate


# count_shared(bitmaps, first, second, words): the ones in the AND of two bitmaps, given by offset.
count_shared = cast(Callable[[Array, int, int, int], int], intrinsic(_count_shared))

# extract_bits(word, mask): the bits of `word` that `mask` selects, packed toward bit 0.
extract_bits = cast(Callable[[Any, Any], Any], intrinsic(_extract_bits))
