# RUN: %python %s

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import hone_mlir
from toolchain import ROOT

schedule = hone_mlir.Schedule()
kernels = sorted((ROOT / "bench/kernels").glob("*.mlir")) * 4
with ThreadPoolExecutor(8) as pool:
    assert list(pool.map(schedule.apply, kernels)) == list(map(schedule.apply, kernels))

# No thread is made to give up the GIL from here on, so this one runs while the other is
# inside a call only if the call has released it.
sys.setswitchinterval(1e6)
text = kernels[0].read_text()
has_run_meanwhile = False


def compile_until_interrupted():
    for _ in range(1000):
        schedule.apply(text)
        if has_run_meanwhile:
            return


worker = threading.Thread(target=compile_until_interrupted)
worker.start()
has_run_meanwhile = worker.is_alive()
worker.join()
assert has_run_meanwhile
