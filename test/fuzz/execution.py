"""Links a batch of bufferized programs into one executable, and runs it."""

from __future__ import annotations

import itertools
import re

from concurrency import lower_to_single_thread
from toolchain import lower_to_llvm, run_lowered

DECLARATION = re.compile(r"^ *func\.func private @(\w+)\(.*[^{\n]$", re.M)
DISTINCT_OBJECTS = re.compile(
    r"^.* = memref\.distinct_objects (?P<lhs>\S+), (?P<rhs>\S+) : "
    r"(?P<lhs_type>memref<.*>), (?P<rhs_type>memref<.*>)$",
    re.M,
)
ALIASING_MESSAGE = "distinct objects share an allocation"


def strip_memory_spaces(text: str) -> str:
    """Upstream lowers a memref.dealloc in another memory space to an invalid call."""
    return re.sub(r"(?<=[\w>]), \d>", ">", re.sub(r"!llvm\.ptr<\d>", "!llvm.ptr", text))


def strip_wrap_flags(lowered: str) -> str:
    """Upstream marks address arithmetic nuw, which makes it poison for a negative stride."""
    return re.sub(r" overflow<nsw, nuw>| inbounds\|nuw", "", lowered)


def insert_distinct_checks(text: str) -> str:
    """Makes each memref.distinct_objects print a line if its operands share a base pointer."""
    numbers = itertools.count()

    def format_check(found: re.Match[str]) -> str:
        prefix, lines = f"%check{next(numbers)}", []
        # Buffers without elements need no address of their own.
        condition = f"{prefix}_equal"
        size_checks = []
        for side in ("lhs", "rhs"):
            name, operand, type_ = f"{prefix}_{side}", found[side], found[f"{side}_type"]
            lines.append(
                f"{name} = memref.extract_aligned_pointer_as_index {operand} : {type_} -> index"
            )
            for dim in range(len(re.findall(r"[\d?]x", type_.split("vector")[0]))):
                size = f"{name}_size{dim}"
                size_checks += [
                    f"{size}_dim = arith.constant {dim} : index",
                    f"{size} = memref.dim {operand}, {size}_dim : {type_}",
                    f"{size}_nonzero = arith.cmpi ne, {size}, {prefix}_zero : index",
                    f"{size}_all = arith.andi {condition}, {size}_nonzero : i1",
                ]
                condition = f"{size}_all"
        lines += [
            f"{prefix}_zero = arith.constant 0 : index",
            f"{prefix}_equal = arith.cmpi eq, {prefix}_lhs, {prefix}_rhs : index",
            *size_checks,
            f'scf.if {condition} {{\nvector.print str "{ALIASING_MESSAGE}\\n"\n}}',
        ]
        return "\n".join([*lines, found[0]])

    return DISTINCT_OBJECTS.sub(format_check, text)


def run_batch(modules: list[str], allow_leaks: bool, level: int) -> list[str]:
    """Returns what each of `modules`, as mlir-opt printed them, prints at -O`level`."""
    parts = [
        "func.func private @supervise_batch(i32) -> i32",
        "func.func private @end_program()",
    ]
    external_functions: dict[str, str] = {}
    calls = [
        f"%size = arith.constant {len(modules)} : i32",
        "%first = func.call @supervise_batch(%size) : (i32) -> i32",
    ]
    for number, module in enumerate(modules):
        text = "\n".join(re.sub("//.*", "", module).splitlines()[1:-1])
        declarations = {found[1]: found[0] for found in DECLARATION.finditer(text)}
        external_functions |= declarations
        text = lower_to_single_thread(DECLARATION.sub("", text))
        # LLVM would fold the checks, on the strength of the assumptions that they check.
        text = insert_distinct_checks(text) if level == 0 else text
        local_symbol = rf"""@(?!(?:{"|".join(declarations)})\()("?)"""
        parts.append(re.sub(local_symbol, rf"@\1p{number}_", strip_memory_spaces(text)))
        calls.append(
            f"%number{number} = arith.constant {number} : i32\n"
            f"%is_due{number} = arith.cmpi sle, %first, %number{number} : i32\n"
            f"scf.if %is_due{number} {{\nfunc.call @p{number}_main() : () -> ()\n"
            "func.call @end_program() : () -> ()\n}"
        )
    parts += [*external_functions.values(), "func.func @main() {", *calls, "return\n}"]
    lowered = strip_wrap_flags(lower_to_llvm("\n".join(parts)))
    return run_lowered(lowered, allow_leaks=allow_leaks, level=level).split("-----\n")[:-1]
