# A context never frees a type or a constant, so each payload here brings new ones.
# RUN: %python %s

import contextlib
import resource

import hone_mlir
from toolchain import format_op, format_script

PAYLOAD = """
func.func @f{0}() -> tensor<{0}xi32> {{
  %x = arith.constant {0} : i32
  %t = tensor.splat %x : tensor<{0}xi32>
  return %t : tensor<{0}xi32>
}}"""
SCRIPT = format_script([format_op("@hone_pipeline")])
shipped = hone_mlir.Schedule()


def measure_peak_rss_kib(sizes):
    for size in sizes:
        payload = PAYLOAD.format(size)
        assert shipped.apply(payload).figures["peak_bytes"] == 4 * size
        if size % 20 == 0:
            with contextlib.suppress(hone_mlir.Error):
                hone_mlir.apply(payload[:-1], f"// {size}\n{SCRIPT}", "steps")
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


warm = measure_peak_rss_kib(range(1, 3001))
growth = measure_peak_rss_kib(range(3001, 13001)) - warm
print(f"10,000 applications added {growth} KiB to {warm} KiB")
assert growth < 1024
