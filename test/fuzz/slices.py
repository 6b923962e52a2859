"""The offsets, sizes and strides of a slice of a tensor or a buffer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from builder import Builder, Shape, Type, Value, iterate_indices, join, linearize_index
from scalars import emit_binary


@dataclass(frozen=True)
class Slice:
    whole: Shape
    part: Type
    offsets: Sequence[Value | int]
    sizes: Sequence[Value | int]
    shape: Shape
    strides: Shape

    def __str__(self) -> str:
        return f"[{join(self.offsets)}] [{join(self.sizes)}] [{join(self.strides)}]"

    @property
    def operands(self) -> list[Value]:
        return [offset for offset in self.offsets if isinstance(offset, Value)]

    def positions(self, operands: Sequence[int]) -> list[int]:
        """Where the elements lie in the whole, given the values of `operands`."""
        rest = iter(operands)
        origin = [next(rest) if isinstance(o, Value) else o for o in self.offsets]
        return [
            linearize_index(self.whole, (o + i * s for o, i, s in zip(origin, point, self.strides)))
            for point in iterate_indices(self.shape)
        ]

    def shift_offset(self, b: Builder) -> Slice:
        """This slice, usually with another offset in one dimension."""
        offsets, d = list(self.offsets), b.rng.randrange(len(self.whole))
        offsets[d] = sample_offset(b, self.whole[d], self.shape[d], self.strides[d])
        return replace(self, offsets=offsets)


def sample_offset(b: Builder, whole: int, size: int, stride: int) -> Value | int:
    span = max(size - 1, 0) * abs(stride)
    minimum, slack = span if stride < 0 else 0, whole - span - 1
    if b.sample_bernoulli(0.6):
        return minimum + b.rng.randint(0, slack)
    offset = b.emit_index(slack)
    return emit_binary(b, "addi", offset, b.get_constant(minimum)) if minimum else offset


def is_sliceable(type_: Type) -> bool:
    """The verifier rejects every offset into a dimension of size 0."""
    return type_.rank > 0 and type_.count > 0


def can_be_slice_of(part: Type, whole: Type) -> bool:
    return (
        is_sliceable(whole)
        and part.rank <= whole.rank
        and part.with_shape(()) == whole.with_shape(())
        and all(inner <= outer for inner, outer in zip(part.shape[::-1], whole.shape[::-1]))
    )


def sample_stride(b: Builder, whole: int, size: int) -> int:
    stride = 2 if 2 * size - 1 <= whole and b.sample_bernoulli(0.15) else 1
    is_reversed = b.has_feature("negative-strides") and size > 0 and b.sample_bernoulli(0.3)
    return -stride if is_reversed else stride


def sample_slice_of_type(
    b: Builder, part: Type, whole: Type, at: Sequence[Value | int] = ()
) -> Slice:
    """A slice of type `part`, which must fit. Leading dimensions are dropped as needed."""
    dropped = whole.rank - part.rank
    shape = (1,) * dropped + part.shape
    sizes: list[Value | int] = [
        b.emit_size(n) if d - dropped in part.dynamic_dims else n for d, n in enumerate(shape)
    ]
    strides = tuple(1 if at else sample_stride(b, *dims) for dims in zip(whole.shape, shape))
    offsets = at or [sample_offset(b, *dims) for dims in zip(whole.shape, shape, strides)]
    return Slice(whole.shape, part, offsets, sizes, shape, strides)


def sample_slice(b: Builder, whole: Type) -> Slice:
    parts = [t for t in b.program.types if t.kind == whole.kind and can_be_slice_of(t, whole)]
    if parts and b.sample_bernoulli(0.75):
        return sample_slice_of_type(b, b.rng.choice(parts), whole)
    return sample_slice_of_type(
        b, whole.with_shape(b.rng.randint(1, n) for n in whole.shape), whole
    )
