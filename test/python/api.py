# RUN: %python %s

import pickle
import re
import tempfile
import unittest
from pathlib import Path

import hone_mlir
from toolchain import ROOT, apply_steps, format_script

KERNEL = ROOT / "bench/kernels/branchy-update.mlir"
TEXT = KERNEL.read_text()
PIPELINE = hone_mlir.Schedule()
EXPECTED = PIPELINE.apply(TEXT)
INCLUDE = "transform.include @hone_pipeline failures(propagate) (%root) : (!transform.any_op) -> ()"
NEEDS_COPY = """\
func.func @f(%t: tensor<?xf32>, %x: f32, %i: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %u = tensor.insert %x into %t[%i] : tensor<?xf32>
  return %u, %t : tensor<?xf32>, tensor<?xf32>
}"""


class Module:
    """Stands for a module of any MLIR bindings."""

    def __init__(self, text):
        self.text = text

    def __str__(self):
        return self.text


def get_input_variants(text, directory):
    bytecode = hone_mlir.Schedule(format_script([]), "steps").apply(text, output="bytecode").output
    (directory / "text é.mlir").write_text(text)
    (directory / "bytecode.mlirbc").write_bytes(bytecode)
    return {
        "object": Module(text),
        "bytes": text.encode(),
        "bytecode": bytecode,
        "view": memoryview(bytecode),
        "path": directory / "text é.mlir",
        "path to bytecode": directory / "bytecode.mlirbc",
        "BOM and CRLF": "\ufeff" + text.replace("\n", "\r\n"),
    }


class Results(unittest.TestCase):
    def test_agrees_with_the_plugin(self):
        self.assertEqual(EXPECTED.ir.strip(), apply_steps(TEXT, ["@hone_pipeline"]).strip())

    def test_every_form_of_payload_and_script(self):
        with tempfile.TemporaryDirectory() as directory:
            for name, payload in get_input_variants(TEXT, Path(directory)).items():
                with self.subTest(payload=name):
                    self.assertEqual(PIPELINE.apply(payload).ir, EXPECTED.ir)
            for name, script in get_input_variants(
                format_script([INCLUDE]), Path(directory)
            ).items():
                with self.subTest(script=name):
                    self.assertEqual(hone_mlir.apply(TEXT, script, "steps").ir, EXPECTED.ir)

    def test_figures_and_remarks(self):
        result = PIPELINE.apply(NEEDS_COPY)
        self.assertEqual(result.figures["copies"], result.ir.count("memref.copy"))
        self.assertNotIn("peak_bytes", result.figures)
        self.assertNotIn("copied_bytes", result.figures)
        self.assertEqual(result.figures["alloc_calls"], result.figures["allocs"])
        remark = next(remark for remark in result.remarks if remark.rewrite == "bufferize")
        self.assertEqual((remark.kind, remark.function, remark.line), ("stays", "f", 2))
        self.assertTrue(str(remark).startswith(f"<payload>:2:8: stays: {remark.text}"))
        self.assertEqual(pickle.loads(pickle.dumps(result)), result)

    def test_signatures(self):
        self.assertEqual(EXPECTED.signatures, {})
        result = hone_mlir.apply(NEEDS_COPY, entry_point="hone_static_pipeline")
        self.assertEqual(result.signatures, {"f": hone_mlir.Signature((3, 0), "f_result_sizes")})
        scalar = "func.func @g(%t: tensor<f32>, %i: i1) -> (i1, tensor<f32>) {"
        scalar += "return %i, %t : i1, tensor<f32> }"
        result = hone_mlir.apply(scalar, entry_point="hone_static_pipeline")
        self.assertEqual(result.signatures, {"g": hone_mlir.Signature((None, 0), None)})

    def test_options_of_steps(self):
        options = {"alignment": 128, "memcpy_op": "linalg.copy", "allow_unknown_ops": True}
        result = hone_mlir.apply(NEEDS_COPY, options=options)
        self.assertIn("alignment = 128", result.ir)
        self.assertIn("linalg.copy", result.ir)
        with self.assertRaisesRegex(hone_mlir.Error, "no step of the sequence has the option 'x'"):
            hone_mlir.Schedule(entry_point="hone_cpu_pipeline", options={"x": [1]})

    def test_options(self):
        quiet = PIPELINE.apply(TEXT, remarks=False, figures=False)
        self.assertEqual((quiet.ir, quiet.remarks, quiet.figures), (EXPECTED.ir, (), {}))
        self.assertIn('"func.func"', PIPELINE.apply(TEXT, output="generic").ir)
        foreign = '"my.op"() : () -> ()'
        self.assertIn(foreign, PIPELINE.apply(foreign, allow_unregistered_dialects=True).ir)
        self.assertRaises(hone_mlir.Error, PIPELINE.apply, foreign)

    def test_scripts_can_run_passes(self):
        line = (
            'transform.apply_registered_pass "{}" to {} : (!transform.any_op) -> !transform.any_op'
        )
        lines = ["%a = " + line.format("hone-pipeline", "%root"), line.format("cse", "%a")]
        script = format_script(lines).replace("readonly", "consumed")
        self.assertNotIn("tensor<", hone_mlir.apply(TEXT, script, "steps").ir)

    def test_resources_keep_their_names(self):
        payload = """
          func.func @f() -> tensor<1xi8> {
            %t = arith.constant dense_resource<weights> : tensor<1xi8>
            return %t : tensor<1xi8>
          }
          {-# dialect_resources: {builtin: {weights: "0x010000002A"}} #-}"""
        for _ in range(2):
            self.assertIn('weights: "0x010000002A"', PIPELINE.apply(payload).ir)

    def test_version(self):
        newest = re.search(r"^## (\d\S+)", (ROOT / "CHANGELOG.md").read_text(), re.M)
        self.assertEqual(hone_mlir.__version__, newest[1])


class Errors(unittest.TestCase):
    def test_carry_diagnostics(self):
        budget = "transform.hone.expect_at_most %root {copies = 0} : !transform.any_op"
        with self.assertRaises(hone_mlir.Error) as raised:
            hone_mlir.apply(NEEDS_COPY, format_script([INCLUDE, budget]), "steps")
        (error,) = pickle.loads(pickle.dumps(raised.exception)).diagnostics
        self.assertEqual((error.kind, error.file), ("error", "<script>"))
        self.assertEqual((error.notes[0].file, error.notes[0].line), ("<payload>", 2))

    def test_bad_scripts(self):
        module = "module attributes {{transform.with_named_sequence}} {{ {} }}".format
        for script, message in {
            "what": "<script>:1:1: error",
            "": "there is no sequence @steps",
            format_script(
                [INCLUDE.replace("pipeline", "what")]
            ): "there is no built-in sequence @hone_what",
            format_script([INCLUDE.replace("hone_pipeline", "other")]): "unresolved",
            module("transform.named_sequence @steps() { transform.yield }"): "take a handle",
        }.items():
            with self.subTest(message), self.assertRaisesRegex(hone_mlir.Error, message):
                hone_mlir.apply(TEXT, script, "steps")

    def test_bad_arguments(self):
        self.assertRaises(FileNotFoundError, PIPELINE.apply, KERNEL.with_name("missing.mlir"))
        self.assertRaises(ValueError, PIPELINE.apply, TEXT, output="pdf")
        self.assertRaises(OverflowError, PIPELINE.apply, TEXT, parameters=[2**63])
        self.assertRaisesRegex(hone_mlir.Error, "extra value", PIPELINE.apply, TEXT, parameters=[1])
        self.assertRaisesRegex(hone_mlir.Error, "UTF-16", PIPELINE.apply, TEXT.encode("utf-16"))


unittest.main()
