"""Makes a program, and what it must print, from a seed."""

from __future__ import annotations

import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from buffers import emit_buffer
from builder import I32, Builder, Program, ProgramExit, Shape, Statement, Type, Value
from calls import define_function, emit_call
from elements import ELEMENTS, Element
from features import (
    DEFAULT_PROBABILITY,
    FEATURES,
    MEMREF_STATEMENTS,
    PROBABILITIES,
    SCALAR_STATEMENTS,
    STRUCTURED_STATEMENTS,
    TENSOR_STATEMENTS,
    UNSTRUCTURED_STATEMENTS,
)
from scalars import emit_number, emit_print
from tensors import emit_elementwise, emit_tensor

LEVELS = ("tensor", "buffer", "structured", "cfg")
SHAPES: tuple[list[Shape], ...] = (
    [(4,)],
    [(4,), (2,)],
    [(8,), (4,)],
    [(4, 4), (4,)],
    [(4, 4), (2, 2)],
    [(2, 4), (8,), (4,)],
)
SHAPES_OF_ALL_RANKS: tuple[list[Shape], ...] = (
    [(), (4,)],
    [(), (1,), (2, 1)],
    [(2, 2, 2), (2, 2)],
    [(2, 3, 2), (3, 2), ()],
    [(2, 1, 2, 3), (1, 2, 3)],
    [(2, 2, 2, 2), (2, 2)],
)


@dataclass
class Generated:
    text: str
    expected: list[str]
    # The keys of the statements that shrinking may leave out, outer ones first.
    keys: list[int]


def sample_features(seed: int) -> frozenset[str]:
    rng = random.Random(f"features {seed}")
    return frozenset(
        name for name in FEATURES if rng.random() < PROBABILITIES.get(name, DEFAULT_PROBABILITY)
    )


def sample_shaped_types(
    rng: random.Random, kind: str, elements: list[Element], features: frozenset[str]
) -> list[Type]:
    """Few types, so that values often have the same one."""
    shapes = list(rng.choice(SHAPES_OF_ALL_RANKS if "ranks" in features else SHAPES))
    if "zero-sizes" in features:
        shape = list(max(shapes, key=len))
        shape[rng.randrange(len(shape))] = 0
        shapes.append(tuple(shape))
    is_dynamic, is_strided = rng.random() < 0.3, kind == "memref" and rng.random() < 0.5
    spaces = (
        rng.choice(([3], [0, 1], [1, 3]))
        if "memory-spaces" in features and kind == "memref"
        else [0]
    )
    types = []
    for shape in shapes:
        dims = frozenset(
            d for d in range(len(shape)) if is_dynamic and rng.random() < 0.7 / (d + 1)
        )
        types.append(Type(kind, shape, dims, is_strided, rng.choice(elements), rng.choice(spaces)))
    return types


def generate(
    level: str,
    seed: int,
    features: frozenset[str],
    skipped: frozenset[int] = frozenset(),
    uses_pipeline: bool = False,
) -> Generated:
    """With `uses_pipeline`, the program may need @hone_pipeline in order to run."""
    rng = random.Random(seed)
    weights: dict[Statement, float] = {**SCALAR_STATEMENTS, **STRUCTURED_STATEMENTS}
    if level == "cfg" or (rng.random() < 0.3 and level != "structured"):
        weights |= UNSTRUCTURED_STATEMENTS
    kinds = []
    if level == "tensor":
        weights |= TENSOR_STATEMENTS | {emit_elementwise: float(uses_pipeline)}
        kinds = ["tensor", "memref"] if "mixed" in features else ["tensor"]
    elif level != "cfg" or rng.random() < 0.3:
        weights |= MEMREF_STATEMENTS
        kinds = ["memref"]
    elements = [I32.element]
    if "element-types" in features:
        candidates = [e for e in ELEMENTS.values() if level != "tensor" or not e.is_vector]
        elements = rng.sample(candidates, rng.choice((1, 1, 2)))
    types = [Type("scalar", element=elements[0])]
    for kind in kinds:
        types += sample_shaped_types(rng, kind, elements, features) * (3 if kind == kinds[0] else 1)
        for name in sorted(features):
            weights |= getattr(FEATURES[name], kind)
    # Each program favours other statements, which makes rare combinations common.
    weights = {build: weight * rng.choice((0.1, 1, 1, 3)) for build, weight in weights.items()}
    value_emitters: dict[str, Callable[[Builder, Type], Value]] = {
        "scalar": emit_number,
        "tensor": emit_tensor,
        "memref": emit_buffer,
    }
    statement_limit = rng.choice((4, 6, 8, 12))
    program = Program(
        weights, value_emitters, types, skipped, statement_limit, features, uses_pipeline
    )

    main = Builder(program, rng.getrandbits(48))
    main.emit_line(f"{main.one} = arith.constant 1 : index")
    entry = define_function(main, is_entry=True)

    def call_entry(b: Builder) -> None:
        arguments = [b.emit_value(type_) for type_ in entry.parameters]
        results = emit_call(b, entry, [b.get_constant(b.rng.randint(0, 2)), *arguments])
        for value in results + [argument for argument in arguments if b.sample_bernoulli(0.3)]:
            b.emit_statement(partial(emit_print, value=value))

    for _ in range(rng.choice((1, 1, 2))):
        main.emit_statement(call_entry)
    main.emit_line("return")
    with suppress(ProgramExit):
        main.evaluate_call([])
    text = "\n".join([*program.declarations, main.format_function("@main()"), ""])
    return Generated(text, program.output, list(dict.fromkeys(program.keys)))
