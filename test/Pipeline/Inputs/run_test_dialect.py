"""Respells the test dialect's ops on standard input as upstream ops, and runs the program."""

import re
import sys

from toolchain import execute_program

text = sys.stdin.read()
for pattern, replacement in [
    (
        r'(%\S+ = )"hone_test\.times"\((%\w+)(.*)\) \(\{\n\s*\^bb0\(',
        r"%lower = arith.constant 0 : index\n%step = arith.constant 1 : index\n"
        r'\1"scf.for"(%lower, \2, %step\3) ({\n^bb0(%induction: index, ',
    ),
    (r"\}\) : \(index, ", "}) : (index, index, index, "),
    (r"hone_test\.continue", "scf.yield"),
    (r'"hone_test\.acquire"\(\) : \(\) ->', "memref.alloc() :"),
    (r"hone_test\.release", "memref.dealloc"),
]:
    text, count = re.subn(pattern, replacement, text)
    assert count, f"no match for {pattern}"
print(execute_program(text), end="")
