# Whatever the text, the process lives and prints nothing.
# RUN: %python %s 2>&1 | count 0

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import hone_mlir
from toolchain import ROOT

schedule = hone_mlir.Schedule()


def get_error_message(payload):
    try:
        schedule.apply(payload)
    except hone_mlir.Error as error:
        assert error.diagnostics
        return str(error)
    return ""


def nest(depth):
    return f"func.func @f(%c: i1) {{ {'scf.if %c {' * depth} {'}' * depth} return }}"


text = (ROOT / "bench/kernels/jacobi.mlir").read_bytes()
rng = random.Random(0)
error_count = 0
for _ in range(100):
    index = rng.randrange(len(text))
    error_count += bool(get_error_message(text[:index]))
    error_count += bool(get_error_message(text[:index] + rng.randbytes(1) + text[index + 1 :]))
assert error_count > 100

# The limits do not depend on the stack of the caller.
threading.stack_size(256 << 10)
with ThreadPoolExecutor(1) as pool:
    fits, regions, brackets = pool.map(get_error_message, [nest(990), nest(3990), nest(100_000)])
assert not fits
assert "regions nest deeper than the limit" in regions
assert "brackets nest deeper than the limit" in brackets
