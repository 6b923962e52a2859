# RUN: %python %s

import copy
import gc
import pickle
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

import hone_mlir
from toolchain import format_op, format_script

PAYLOAD = """\
func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %u = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %u, %t : tensor<4xf32>, tensor<4xf32>
}"""
APPLY_PICKLED = "import pickle, sys; print(pickle.load(sys.stdin.buffer).apply(sys.argv[1]).ir)"


class Copies(unittest.TestCase):
    def check_outlives_original(
        self, duplicate: Callable[[hone_mlir.Schedule], hone_mlir.Schedule]
    ) -> None:
        for arguments in [(), (format_script([format_op("bufferize")]), "steps")]:
            with self.subTest(arguments=arguments):
                original = hone_mlir.Schedule(*arguments)
                expected = original.apply(PAYLOAD)
                self.assertIn("memref.copy", expected.ir)
                copied = duplicate(original)
                del original
                gc.collect()
                # These would reuse the address of a freed handle.
                others = [hone_mlir.Schedule(format_script([]), "steps") for _ in range(4)]
                self.assertEqual(copied.apply(PAYLOAD), expected)
                self.assertNotIn("memref", others[0].apply(PAYLOAD).ir)

    def test_copy(self) -> None:
        self.check_outlives_original(copy.copy)

    def test_deepcopy(self) -> None:
        self.check_outlives_original(copy.deepcopy)

    def test_pickle(self) -> None:
        self.check_outlives_original(lambda schedule: pickle.loads(pickle.dumps(schedule)))

    def test_pickle_loads_in_another_process_without_the_script_file(self) -> None:
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "script.mlir")
            path.write_text(format_script([format_op("bufferize")]))
            schedule = hone_mlir.Schedule(path, "steps")
        command = [sys.executable, "-c", APPLY_PICKLED, PAYLOAD]
        output = subprocess.check_output(command, input=pickle.dumps(schedule))
        self.assertEqual(output.decode().strip(), schedule.apply(PAYLOAD).ir.strip())


unittest.main()
