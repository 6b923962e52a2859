"""Element types. The evaluator represents an element of any type as one int.

A vector or a complex number has that int in each lane. A float is an integer below
FLOAT_MODULUS, which every format represents exactly, and only ops that keep it so are used.
"""

from __future__ import annotations

import operator
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass

FLOAT_MODULUS = 127
BinaryFunction = Callable[[int, int], int]


@dataclass(frozen=True)
class Element:
    name: str
    lane_name: str
    lane_bits: int
    lane_count: int
    byte_size: int

    def __str__(self) -> str:
        return self.name

    @property
    def symbol(self) -> str:
        """The name as part of an identifier."""
        return re.sub("[<>]", "", self.name)

    @property
    def is_float(self) -> bool:
        return "f" in self.lane_name

    @property
    def is_vector(self) -> bool:
        return self.name.startswith("vector")

    @property
    def is_complex(self) -> bool:
        return self.name.startswith("complex")

    @property
    def is_vectorizable(self) -> bool:
        """Whether a vector of this type has the layout of an array."""
        return self.name == self.lane_name and self.lane_bits == 8 * self.byte_size

    @property
    def has_linalg_arithmetic(self) -> bool:
        """Whether linalg.add, linalg.matmul and the like compute modulo 2^N."""
        return self.name in ("i8", "i16", "i24", "i32", "i64")

    def wrap_value(self, number: int) -> int:
        if self.is_float:
            return number % 2**32 % FLOAT_MODULUS
        half = 2 ** (self.lane_bits - 1) if self.lane_bits > 1 else 0
        return (number + half) % 2**self.lane_bits - half

    def get_arith_ops(self) -> dict[str, BinaryFunction]:
        if self.is_float:
            return {} if self.is_complex else {"maximumf": max, "minimumf": min}
        return {
            "addi": lambda a, b: self.wrap_value(a + b),
            "subi": lambda a, b: self.wrap_value(a - b),
            "muli": lambda a, b: self.wrap_value(a * b),
            "xori": operator.xor,
        }

    def get_linalg_ops(self) -> dict[str, BinaryFunction]:
        if not self.is_float and not self.has_linalg_arithmetic:
            return {}
        return {name[:3]: apply for name, apply in self.get_arith_ops().items() if name != "xori"}

    def format_literal(self, number: int) -> str:
        if self.lane_bits == 1:
            return "true" if number else "false"
        lane = f"{number}.0" if self.is_float else str(number)
        return f"({lane}, {lane})" if self.is_complex else lane

    def format_constant(self, number: int) -> str:
        if self.is_complex:
            lane = f"{number}.0 : {self.lane_name}"
            return f"complex.constant [{lane}, {lane}] : {self}"
        if self.is_vector:
            return f"arith.constant dense<{number}> : {self}"
        return f"arith.constant {number}{'.0' * self.is_float} : {self}"

    def format_bits(self, number: int) -> str:
        """What FuzzRuntime.cpp prints for `number`: the bits of each lane, in decimal."""
        if self.is_float:
            code = {"f16": ">e", "f64": ">d"}.get(self.lane_name, ">f")
            number = int.from_bytes(struct.pack(code, number)[: self.lane_bits // 8], "big")
        return ":".join([str(number % 2**self.lane_bits)] * self.lane_count)


# FuzzRuntime.cpp has the same table.
ELEMENTS = {
    element.name: element
    for element in (
        *(Element(f"i{bits}", f"i{bits}", bits, 1, bits // 8) for bits in (8, 16, 32, 64)),
        *(Element(f"f{bits}", f"f{bits}", bits, 1, bits // 8) for bits in (16, 32, 64)),
        Element("i1", "i1", 1, 1, 1),
        Element("i24", "i24", 24, 1, 4),
        Element("index", "index", 64, 1, 8),
        Element("bf16", "bf16", 16, 1, 2),
        Element("complex<f32>", "f32", 32, 2, 8),
        Element("vector<i32>", "i32", 32, 1, 4),
        Element("vector<3xi16>", "i16", 16, 3, 8),
        Element("vector<4xi24>", "i24", 24, 4, 16),
    )
}
