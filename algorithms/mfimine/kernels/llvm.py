"""What every hand-written numba intrinsic needs from LLVM."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Emit a call to the LLVM intrinsic `name`, which returns the type `result`."""
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def target_has(context: Any, feature: str) -> bool:
    """Whether the processor that is compiled for has a feature, such as "bmi2"."""
    return f"+{feature}" in context.codegen().magic_tuple()[2].split(",")
