import os
import shlex
import shutil
import sys
from pathlib import Path

import lit.formats

source = Path(config.hone_source_dir)
build = Path(config.hone_build_dir)

config.name = "Hone"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs", "support"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")

config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["PYTHONPATH"] = os.pathsep.join(
    [str(source / "test/support"), str(build / "python")]
)
config.environment["HONE_BUILD_DIR"] = str(build)
config.environment["HONE_LLVM_TOOLS_DIR"] = config.llvm_tools_dir

# lit needs psutil to end a test's processes. `lit --timeout` overrides this default.
has_timeouts, reason = lit_config.maxIndividualTestTimeIsSupported
if has_timeouts:
    is_slow = "release" in lit_config.params
    lit_config.maxIndividualTestTime = 3600 if is_slow else 600
else:
    lit_config.warning(f"tests have no timeout: {reason}")

if config.is_sanitized:
    config.available_features.add("sanitized")
    # MLIR itself is not instrumented, so it undoes no poisoning that inline code does.
    config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0:detect_container_overflow=0"

if shutil.which("chromium"):
    config.available_features.add("chromium")

# Third-party programs are optional; tests that need them are skipped without.
if corpus := os.environ.get("HONE_CORPUS"):
    config.available_features.add("corpus")
    config.environment["HONE_CORPUS"] = str(Path(corpus).resolve())
    config.substitutions.append(("%corpus", shlex.quote(config.environment["HONE_CORPUS"])))


def quote(*words):
    return shlex.join(map(str, words))


config.substitutions += [
    ("%mlir_opt", quote("mlir-opt", f"--load-dialect-plugin={build}/lib/HonePlugin.so")),
    ("%check_rewrite", quote(sys.executable, source / "test/support/check_rewrite.py")),
    ("%simulate_kernel", quote(sys.executable, source / "test/support/simulate_kernel.py")),
    ("%python", quote(sys.executable)),
    ("%root", quote(source)),
    ("%build", quote(build)),
]
