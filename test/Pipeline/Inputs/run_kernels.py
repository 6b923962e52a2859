import re

from toolchain import ROOT, apply_steps, lower_to_llvm, run_lowered

kernels = sorted(ROOT.glob("bench/kernels/*.mlir"))
for path in kernels:
    source = path.read_text()
    result = apply_steps(source, ["@hone_pipeline"])
    assert "extract_aligned_pointer" not in result, f"{path.name} keeps an alias check"
    assert not re.search(r"= bufferization\.|tensor<", result), f"{path.name} keeps tensors"
    printed = run_lowered(lower_to_llvm(result), level=1)
    assert printed.split() == re.findall(r"// prints: (.*)", source), f"{path.name}: {printed}"
print(len(kernels), "kernels print their values")
