"""Applies the script of each op's example to its payload, and compares the result."""

import re
import sys
from pathlib import Path

from check_rewrite import expect_same
from toolchain import format_script, run_mlir_opt, strip_scripts

EXAMPLE = r"```mlir\n// (?:Before|Payload)\n(.*?)// Script\n(.*?)(?:// After\n(.*?))?```"

sections = re.split(r"^## ", Path(sys.argv[1]).read_text(), flags=re.M)[1:]
for section in sections:
    name = section.split("`")[1]
    ((before, script, after),) = re.findall(EXAMPLE, section, re.S)
    assert name in script, f"the example of {name} does not use it"
    assert after or "expected-" in script + before, f"the example of {name} shows no result"
    assert "### Return modes" in section, f"{name} has no return modes"
    flags = ["--transform-interpreter=entry-point=steps", "--verify-diagnostics"]
    result = run_mlir_opt(before + format_script([script]), *flags)
    if after:
        expected = run_mlir_opt(after + format_script([]))
        expect_same(name, strip_scripts(expected), strip_scripts(result))
print(len(sections), "examples hold")
