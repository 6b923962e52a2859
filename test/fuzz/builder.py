"""Builds a random function twice over: as MLIR text, and as Python that evaluates it.

At run time a scalar is an int, a tensor is a flat tuple, and a memref is a Buffer.
Each statement draws from its own random stream, so that leaving one out changes little
else. Shrinking relies on that.
"""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from elements import ELEMENTS, Element

Shape = tuple[int, ...]
Env = dict[str, Any]


def join(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def iterate_indices(shape: Shape) -> Iterator[Shape]:
    return itertools.product(*map(range, shape))


def linearize_index(shape: Shape, point: Iterable[int]) -> int:
    position = 0
    for size, index in zip(shape, point):
        position = position * size + index
    return position


@dataclass(frozen=True)
class Type:
    """`shape` is the run-time shape; the type shows `?` for the dimensions in `dynamic_dims`."""

    kind: str
    shape: Shape = ()
    dynamic_dims: frozenset[int] = frozenset()
    strided: bool = False
    element: Element = ELEMENTS["i32"]
    memory_space: int = 0
    is_unranked: bool = False
    # A layout with static strides, in place of the dynamic one of `strided`.
    layout: str = ""

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def scalar(self) -> Type:
        return Type("scalar", element=self.element)

    def with_shape(self, shape: Iterable[int], dynamic_dims: Iterable[int] = ()) -> Type:
        """A type with the same element and memory space, and the identity layout."""
        return replace(
            self, shape=tuple(shape), dynamic_dims=frozenset(dynamic_dims), strided=False, layout=""
        )

    def __str__(self) -> str:
        if self.kind == "scalar":
            return self.element.name
        space = f", {self.memory_space}" if self.memory_space else ""
        if self.is_unranked:
            return f"{self.kind}<*x{self.element}{space}>"
        sizes = "".join(
            "?x" if d in self.dynamic_dims else f"{n}x" for d, n in enumerate(self.shape)
        )
        layout = f", strided<[{join('?' * self.rank)}], offset: ?>" if self.strided else ""
        layout = f", {self.layout}" if self.layout else layout
        return f"{self.kind}<{sizes}{self.element}{layout}{space}>"


def get_scalar_type(name: str) -> Type:
    return Type("scalar", element=ELEMENTS[name])


I1, I32, INDEX = map(get_scalar_type, ("i1", "i32", "index"))


@dataclass(frozen=True)
class Value:
    name: str
    type: Type
    key: int = 0
    limit: int | None = None  # The most that an index can be, if known.
    is_defined: bool = True  # False for the contents of tensor.empty.

    def __str__(self) -> str:
        return self.name


def format_operands(*values: Value) -> str:
    return f"{join(values)} : {join(value.type for value in values)}" if values else ""


def format_arguments(values: Iterable[Value]) -> str:
    return join(f"{value}: {value.type}" for value in values)


@dataclass
class Buffer:
    storage: list[int]
    positions: Sequence[int]

    @staticmethod
    def from_values(elements: Iterable[int]) -> Buffer:
        storage = list(elements)
        return Buffer(storage, range(len(storage)))

    def load(self, position: int) -> int:
        return self.storage[self.positions[position]]

    def store(self, position: int, element: int) -> None:
        self.storage[self.positions[position]] = element

    def read(self) -> tuple[int, ...]:
        return tuple(self.storage[position] for position in self.positions)

    def write(self, elements: Iterable[int]) -> None:
        for position, element in zip(self.positions, elements):
            self.storage[position] = element


@dataclass
class Body:
    """The evaluation of a region, or of the blocks that stand for one."""

    arguments: Sequence[Value] = ()
    actions: list[Callable[[Env], None]] = field(default_factory=list)
    results: Sequence[Value] = ()

    def run(self, env: Env, arguments: Iterable[Any] = ()) -> list[Any]:
        env.update(zip((value.name for value in self.arguments), list(arguments)))
        for action in self.actions:
            action(env)
        return [env[value.name] for value in self.results]


Statement = Callable[["Builder"], object]


class ProgramExit(Exception):
    """The evaluated program called a function that does not return."""


@dataclass
class Program:
    """What the functions of one program share."""

    statements: dict[Statement, float]
    value_emitters: dict[str, Callable[[Builder, Type], Value]]
    types: list[Type]
    skipped: frozenset[int]
    statement_limit: int
    features: frozenset[str]
    uses_pipeline: bool
    keys: list[int] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)
    callees: list[Any] = field(default_factory=list)
    tensor_globals: list[Any] = field(default_factory=list)
    output: list[str] = field(default_factory=list)
    names: Iterator[int] = field(default_factory=itertools.count)


class Builder:
    def __init__(self, program: Program, key: int, depth: int = 0) -> None:
        self.program = program
        self.key = key
        self.rng = random.Random(key)
        self.depth = depth
        self.lines: list[str] = []
        self.constants: dict[str, tuple[Value, int]] = {}
        self.scope: list[Value] = []
        self.body = Body()
        # Every function gets this argument. It is 1, but the compiler cannot know.
        self.one = Value("%one", INDEX, limit=1)
        self.may_branch = True
        self.is_entry = False
        # Blocks that are emitted from the same seed differ in the operands that this picks.
        self.variation: random.Random | None = None
        # Statements on a local value, such as a pointer, that is not in `scope`.
        self.local_statements: list[Statement] = []
        self.interleave_depth = 0

    def has_feature(self, name: str) -> bool:
        return name in self.program.features

    def add_declaration(self, text: str) -> None:
        if text not in self.program.declarations:
            self.program.declarations.append(text)

    def create_symbol(self, prefix: str) -> str:
        return f"@{prefix}{next(self.program.names)}"

    def sample_bernoulli(self, probability: float) -> bool:
        return self.rng.random() < probability

    def create_value(self, type_: Type, limit: int | None = None, is_defined: bool = True) -> Value:
        name = f"%v{next(self.program.names)}"
        return Value(name, type_, self.rng.getrandbits(32), limit, is_defined)

    def create_label(self) -> str:
        return f"^b{next(self.program.names)}"

    def get_constant(self, number: int, type_: Type = INDEX) -> Value:
        number = type_.element.wrap_value(number)
        text = type_.element.format_constant(number)
        if text not in self.constants:
            name = f"%c{number}_{type_.element.symbol}"
            self.constants[text] = Value(name, type_, number, number), number
        return self.constants[text][0]

    def emit_line(self, text: str) -> None:
        self.lines.append(text)

    def add_evaluator(
        self, results: Sequence[Value], evaluate: Callable[[Env], Iterable[Any]]
    ) -> None:
        names = [value.name for value in results]
        self.body.actions.append(lambda env: env.update(zip(names, list(evaluate(env)))))

    def define_value(self, result: Value, evaluate: Callable[..., Any], *inputs: Value) -> Value:
        self.add_evaluator([result], lambda env: [evaluate(*[env[value.name] for value in inputs])])
        return result

    def emit_op(
        self, text: str, type_: Type, evaluate: Callable[..., Any], *inputs: Value
    ) -> Value:
        """Emits an op with one result, which `evaluate` computes from `inputs`."""
        result = self.create_value(type_)
        self.emit_line(f"{result} = {text}")
        return self.define_value(result, evaluate, *inputs)

    def emit_effect(self, text: str, evaluate: Callable[..., object], *inputs: Value) -> None:
        self.emit_line(text)
        self.define_value(Value("", I1), evaluate, *inputs)

    def add_to_scope(self, *values: Value) -> None:
        """Lets later statements use `values`."""
        self.scope += values

    def find_value(self, accepts: Callable[[Value], bool]) -> Value | None:
        salt, is_recent = self.rng.getrandbits(32), self.sample_bernoulli(0.4)
        candidates = [value for value in self.scope if accepts(value)]
        if not candidates:
            return None
        # Unlike an index into the list, this choice survives the removal of other values.
        found = max(candidates[-2:] if is_recent else candidates, key=lambda v: hash((salt, v.key)))
        if self.variation and self.variation.random() < 0.15:
            return self.variation.choice([v for v in candidates if v.type == found.type])
        return found

    def emit_value(self, type_: Type) -> Value:
        return self.program.value_emitters[type_.kind](self, type_)

    def pick_value(self, type_: Type) -> Value:
        return self.find_value(lambda v: v.type == type_ and v.is_defined) or self.emit_value(type_)

    def pick_type(self, kind: str | None = None) -> Type:
        types = [type_ for type_ in self.program.types if kind in (None, type_.kind)]
        return self.rng.choice(
            types or [replace(self.program.types[0], kind=kind or "", shape=(4,))]
        )

    def pick_matching_type(self, kind: str, accepts: Callable[[Type], object]) -> Type:
        """A type for which `accepts` holds. It must hold for a static 4 or 4x4 type of i32."""
        types = [type_ for type_ in self.program.types if type_.kind == kind and accepts(type_)]
        elements = (self.program.types[0].element, I32.element)
        fallbacks = (Type(kind, shape, element=e) for e in elements for shape in ((4, 4), (4,)))
        return self.rng.choice(types or [next(filter(accepts, fallbacks))])

    def pick_any(self, kind: str, accepts: Callable[[Type], object] = lambda _: True) -> Value:
        found = self.find_value(
            lambda v: v.type.kind == kind and v.is_defined and bool(accepts(v.type))
        )
        return found or self.emit_value(self.pick_matching_type(kind, accepts))

    def emit_size(self, number: int) -> Value:
        """`number`, usually hidden from the compiler."""
        constant = self.get_constant(number)
        if self.sample_bernoulli(0.3):
            return constant
        product = self.emit_op(f"arith.muli {self.one}, {constant} : index", INDEX, lambda: number)
        return replace(product, limit=number)

    def emit_dynamic_sizes(self, type_: Type) -> str:
        return join(self.emit_size(type_.shape[d]) for d in sorted(type_.dynamic_dims))

    def emit_index(self, limit: int) -> Value:
        """An index in 0..limit."""
        found = self.find_value(
            lambda v: v.type == INDEX and v.limit is not None and v.limit <= limit
        )
        if self.sample_bernoulli(0.3) or limit == 0:
            return self.get_constant(self.rng.randint(0, limit))
        if found and found.limit is not None and self.sample_bernoulli(0.7):
            step = self.rng.randint(0, limit - found.limit)
            if step == 0:
                return found
            text = f"arith.addi {found}, {self.get_constant(step)} : index"
            if self.sample_bernoulli(0.3):
                text = f"affine.apply affine_map<(d) -> (d + {step})>({found})"
            return replace(
                self.emit_op(text, INDEX, lambda i: i + step, found), limit=found.limit + step
            )
        number = self.pick_value(I32)
        wide = self.emit_op(
            f"arith.index_castui {number} : i32 to index", INDEX, lambda n: n, number
        )
        text = f"arith.remui {wide}, {self.get_constant(limit + 1)} : index"
        result = replace(
            self.emit_op(text, INDEX, lambda n: n % 2**32 % (limit + 1), wide), limit=limit
        )
        self.add_to_scope(result)
        return result

    def emit_indices(self, type_: Type) -> list[Value]:
        return [self.emit_index(size - 1) for size in type_.shape]

    @contextmanager
    def keep_single_block(self) -> Iterator[None]:
        saved, self.may_branch = self.may_branch, False
        yield
        self.may_branch = saved

    @contextmanager
    def enter_region(
        self, arguments: Sequence[Value] = (), may_branch: bool = False
    ) -> Iterator[Body]:
        saved = self.body, self.scope, self.may_branch
        self.body, self.may_branch = Body(arguments), may_branch
        self.scope = [*self.scope, *arguments]
        self.depth += 1
        yield self.body
        self.depth -= 1
        self.body, self.scope, self.may_branch = saved

    @contextmanager
    def use_seed(self, key: int) -> Iterator[None]:
        saved = self.rng
        self.rng = random.Random(key)
        yield
        self.rng = saved

    def emit_statement(self, build: Statement | None = None) -> None:
        """Adds a statement that shrinking may leave out."""
        key = self.rng.getrandbits(48)
        if key in self.program.skipped:
            return
        self.program.keys.append(key)
        with self.use_seed(key):
            if not build and self.local_statements and self.sample_bernoulli(0.25):
                build = self.rng.choice(self.local_statements)
            weights = self.program.statements
            (build or self.rng.choices(list(weights), list(weights.values()))[0])(self)

    def interleave_statements(self, *uses: Statement) -> None:
        """Emits random statements, which may contain `uses` at any depth, then each of `uses`."""
        saved, self.local_statements = self.local_statements, [*self.local_statements, *uses]
        self.interleave_depth += 1
        for _ in range(self.rng.randint(0, max(0, 3 - self.interleave_depth - self.depth // 2))):
            self.emit_statement()
        self.interleave_depth -= 1
        self.local_statements = saved
        for use in uses:
            self.emit_statement(use)

    def emit_statements(self, least: int = 0) -> None:
        most = max(1, self.program.statement_limit >> self.depth)
        for _ in range(self.rng.randint(min(least, most), most)):
            self.emit_statement()

    def format_function(self, header: str) -> str:
        constants = [f"{v} = {text}" for text, (v, _) in self.constants.items()]
        return "\n".join([f"func.func {header} {{", *constants, *self.lines, "}"])

    def evaluate_call(self, arguments: Iterable[Any]) -> list[Any]:
        """Evaluates the finished function."""
        env: Env = {value.name: number for value, number in self.constants.values()}
        return self.body.run({**env, self.one.name: 1}, arguments)
