"""Random linalg kernels for schedules to work on, and an evaluator of their results."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

EACH = "affine_map<(i, j) -> (i, j)>"
ROWS = "affine_map<(i, j) -> (i)>"
FACTOR = 37
TRIP_COUNT = 3

Matrix = list[list[int]]
# The matrices of the SSA values that have been evaluated, by name.
Environment = dict[str, Matrix]


def wrap_to_i32(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31


def build_matrix(size: int, get_element: Callable[[int, int], int]) -> Matrix:
    return [[wrap_to_i32(get_element(i, j)) for j in range(size)] for i in range(size)]


def multiply_matrices(left: Matrix, right: Matrix, init: Matrix) -> Matrix:
    return build_matrix(
        len(init), lambda i, j: init[i][j] + sum(x * row[j] for x, row in zip(left[i], right))
    )


def convolve_padded(image: Matrix, weights: Matrix) -> Matrix:
    """Convolves `image`, padded by one zero on each side, with the top left 3x3 of `weights`."""
    size = len(image)
    padded = [[0] * (size + 2), *([0, *row, 0] for row in image), [0] * (size + 2)]
    window = [(k, m) for k in range(3) for m in range(3)]
    return build_matrix(
        size, lambda i, j: sum(padded[i + k][j + m] * weights[k][m] for k, m in window)
    )


class Kernel:
    """A function of two square matrices. Its ops have the attributes t0, t1 and so on."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.size = rng.choice([8, 10, 12])
        self.is_dynamic = rng.random() < 0.25
        self.type = self.shape(self.size, self.size)
        self.lines: list[str] = []
        self.kinds: list[str] = []
        self.values = ["%b", "%a"]
        self.depth = 0
        self.evaluators: dict[str, Callable[[Environment], Matrix]] = {}
        self.result = self.add_ops(rng.randint(2, 5))
        extent = range(self.size)
        self.arguments = {
            name: [[rng.randint(-9, 9) for _ in extent] for _ in extent] for name in ("%a", "%b")
        }

    def evaluate(self, value: str, environment: Environment) -> Matrix:
        if value not in environment:
            environment[value] = self.evaluators[value](environment)
        return environment[value]

    def define_value(self, value: str, compute: Callable[..., Matrix], *operands: str) -> str:
        """Records that `value` is `compute` of the matrices of `operands`, and returns `value`."""
        self.evaluators[value] = lambda environment: compute(
            *(self.evaluate(operand, environment) for operand in operands)
        )
        return value

    def define_elements(self, value: str, get_element: Callable[..., int], *operands: str) -> str:
        """Like `define_value`, from `get_element(i, j, *matrices)`."""

        def compute(*matrices: Matrix) -> Matrix:
            return build_matrix(self.size, lambda i, j: get_element(i, j, *matrices))

        return self.define_value(value, compute, *operands)

    def get_expected_output(self) -> str:
        rows = self.evaluate(self.result, dict(self.arguments))
        return "( " + ", ".join(f"( {', '.join(map(str, row))} )" for row in rows) + " )\n"

    def shape(self, *extents: int) -> str:
        return f"tensor<{''.join('?x' if self.is_dynamic else f'{n}x' for n in extents)}i32>"

    def emit(self, text: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def tag(self, kind: str) -> str:
        self.kinds.append(kind)
        return f"{{t{len(self.kinds) - 1}}}"

    def pick(self) -> str:
        return self.rng.choice(self.values)

    def empty(self, type: str) -> str:
        return self.emit(f"tensor.empty({', '.join(['%n'] * type.count('?'))}) : {type}")

    def zeros(self, type: str) -> str:
        filled = self.emit(
            f"linalg.fill ins(%zero : i32) outs({self.empty(type)} : {type}) -> {type}"
        )
        return self.define_elements(filled, lambda i, j: 0)

    def mix(self, left: str, right: str, right_type: str = "", right_map: str = EACH) -> str:
        type = self.type
        mixed = self.emit(
            f"linalg.generic {{indexing_maps = [{EACH}, {right_map}, {EACH}], "
            'iterator_types = ["parallel", "parallel"]} '
            f"ins({left}, {right} : {type}, {right_type or type}) "
            f"outs({self.empty(type)} : {type}) "
            f"attrs = {self.tag('map')} {{\n^bb0(%x: i32, %y: i32, %out: i32):\n"
            "%product = arith.muli %x, %factor : i32\n%mixed = arith.xori %product, %y : i32\n"
            f"linalg.yield %mixed : i32\n}} -> {type}"
        )
        return self.define_elements(
            mixed, lambda i, j, x, y: (x[i][j] * FACTOR) ^ y[i][j], left, right
        )

    def contract(self, name: str, inputs: str, init: str) -> str:
        outs = f"outs({init} : {self.type}) -> {self.type}"
        return self.emit(f"linalg.{name} {self.tag(name)} ins({inputs}) {outs}")

    def elementwise(self, x: str) -> str:
        return self.mix(x, self.rng.choice([x, self.pick()]))

    def matmul(self, x: str) -> str:
        init = self.zeros(self.type) if self.rng.random() < 0.7 else self.elementwise(self.pick())
        right = self.pick()
        product = self.contract("matmul", f"{x}, {right} : {self.type}, {self.type}", init)
        return self.define_value(product, multiply_matrices, x, right, init)

    def transpose(self, x: str) -> str:
        operands = f"ins({x} : {self.type}) outs({self.empty(self.type)} : {self.type})"
        result = self.emit(f"linalg.transpose {operands} permutation = [1, 0] {self.tag('map')}")
        return self.define_elements(result, lambda i, j, source: source[j][i], x)

    def normalize(self, x: str) -> str:
        column = self.shape(self.size)
        sums = self.emit(
            f"linalg.generic {{indexing_maps = [{EACH}, {ROWS}], "
            'iterator_types = ["parallel", "reduction"]} '
            f"ins({x} : {self.type}) outs({self.zeros(column)} : {column}) "
            f"attrs = {self.tag('reduce')} {{\n^bb0(%x: i32, %out: i32):\n"
            f"%sum = arith.addi %x, %out : i32\nlinalg.yield %sum : i32\n}} -> {column}"
        )
        # The evaluator holds the sums already broadcast along each row.
        self.define_elements(sums, lambda i, j, source: sum(source[i]), x)
        return self.mix(x, sums, column, ROWS)

    def pad(self, x: str, source: str, padding: str, result: str) -> str:
        body = "{\n^bb0(%i: index, %j: index):\ntensor.yield %zero : i32\n}"
        return self.emit(f"tensor.pad {x} {padding} {body} : {source} to {result}")

    def convolve(self, x: str) -> str:
        wide, window = self.shape(self.size + 2, self.size + 2), "tensor<3x3xi32>"
        padded = self.pad(x, self.type, "low[1, 1] high[1, 1]", wide)
        weights = self.emit(
            f"tensor.extract_slice %b[0, 0] [3, 3] [1, 1] : {self.type} to {window}"
        )
        inputs = f"{padded}, {weights} : {wide}, {window}"
        result = self.contract("conv_2d", inputs, self.zeros(self.type))
        return self.define_value(result, convolve_padded, x, "%b")

    def concat(self, x: str) -> str:
        if self.is_dynamic:
            return self.elementwise(x)
        n, type = self.size, self.type
        wide, tall = self.shape(n, 2 * n), self.shape(2 * n, n)
        top, beside = self.transpose(self.pick()), self.elementwise(self.pick())
        left = self.emit(f"tensor.concat dim(1) {x}, {beside} : ({type}, {type}) -> {wide}")
        self.define_value(left, lambda p, q: [first + last for first, last in zip(p, q)], x, beside)
        bottom = self.elementwise(self.pick())
        right = self.emit(f"tensor.concat dim(0) {top}, {bottom} : ({type}, {type}) -> {tall}")
        self.define_value(right, lambda p, q: p + q, top, bottom)
        init = self.zeros(type)
        product = self.contract("matmul", f"{left}, {right} : {wide}, {tall}", init)
        return self.define_value(product, multiply_matrices, left, right, init)

    def pack(self, x: str) -> str:
        if self.is_dynamic:
            return self.transpose(x)
        tiles = f"tensor<{self.size // 2}x{-(-self.size // 4)}x2x4xi32>"
        layout = "inner_dims_pos = [0, 1] inner_tiles = [2, 4] into"
        packed = self.emit(
            f"linalg.pack {x} padding_value(%zero : i32) {layout} {self.empty(tiles)} "
            f": {self.type} -> {tiles}"
        )
        doubled = self.emit(f"arith.addi {packed}, {packed} : {tiles}")
        unpacked = self.emit(
            f"linalg.unpack {doubled} {layout} {self.empty(self.type)} : {tiles} -> {self.type}"
        )
        return self.define_elements(unpacked, lambda i, j, source: 2 * source[i][j], x)

    def add_region(self, start: str, count: int) -> str:
        """Returns the value that the region yields."""
        outer = self.values
        self.values, self.depth = [*outer, start], self.depth + 1
        yielded = self.add_ops(count)
        self.lines.append(f"scf.yield {yielded} : {self.type}\n}}")
        self.values, self.depth = outer, self.depth - 1
        return yielded

    def loop(self, x: str) -> str:
        carried = f"%carried{len(self.lines)}"
        result = self.emit(
            f"scf.for {carried}_trip = %c0 to %trips step %c1 iter_args({carried} = {x}) "
            f"-> {self.type} {{"
        )
        yielded = self.add_region(carried, self.rng.randint(1, 2))

        def evaluate_loop(environment: Environment) -> Matrix:
            current = self.evaluate(x, environment)
            for _ in range(TRIP_COUNT):
                current = self.evaluate(yielded, {**environment, carried: current})
            return current

        self.evaluators[result] = evaluate_loop
        return result

    def branch(self, x: str) -> str:
        condition = self.rng.choice(["%yes", "%no"])
        result = self.emit(f"scf.if {condition} -> {self.type} {{")
        then_value = self.add_region(x, 1)
        self.lines.append("else {")
        else_value = self.add_region(self.pick(), self.rng.randint(0, 1))
        taken = then_value if condition == "%yes" else else_value
        return self.define_value(result, lambda matrix: matrix, taken)

    def add_ops(self, count: int) -> str:
        makers: list[Callable[[str], str]] = 3 * [self.elementwise, self.matmul]
        makers += [self.transpose, self.normalize, self.convolve, self.concat, self.pack]
        makers += [self.loop, self.branch] if self.depth < 2 else []
        for _ in range(count):
            result = self.rng.choice(makers)(self.values[-1])
            self.values.append(result)
        return self.values[-1]

    def text(self) -> str:
        n, type, body = self.size, self.type, "\n".join(self.lines)
        static, vector = f"tensor<{n}x{n}xi32>", f"vector<{n}x{n}xi32>"
        a, b = self.arguments.values()
        return f"""
func.func @kernel(%a: {type}, %b: {type}, %yes: i1, %no: i1) -> {type} attributes {{kernel}} {{
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%trips = arith.constant {TRIP_COUNT} : index
%zero = arith.constant 0 : i32
%factor = arith.constant {FACTOR} : i32
%n = tensor.dim %a, %c0 : {type}
{body}
return {self.result} : {type}
}}
func.func @main() {{
%c0 = arith.constant 0 : index
%zero = arith.constant 0 : i32
%yes = arith.constant true
%no = arith.constant false
%a = arith.constant dense<{a}> : {static}
%b = arith.constant dense<{b}> : {static}
%x = tensor.cast %a : {static} to {type}
%y = tensor.cast %b : {static} to {type}
%result = call @kernel(%x, %y, %yes, %no) : ({type}, {type}, i1, i1) -> {type}
%all = vector.transfer_read %result[%c0, %c0], %zero : {type}, {vector}
vector.print %all : {vector}
return
}}"""
