# Changes to a temporary directory outside the checkout, and defines shared functions.
set -euxo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$root/bench/kernels/matmul-bias-relu.mlir" kernel.mlir

# Clones the last commit into `hone`. A test deletes the clone and its build before it runs anything.
clone_last_commit() {
  git clone --quiet "$root" hone
  commit=$(git -C hone rev-parse HEAD)
}

# Without optimization, for speed.
export CMAKE_BUILD_TYPE=None CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)

# Runs a command that prints kernel.mlir after @hone_pipeline.
check_kernel() { "$@" | FileCheck "${BASH_SOURCE[0]}" --implicit-check-not=tensor; }
# CHECK: func.func @kernel(%{{.*}}: memref<
# CHECK: memref.dealloc

# An existing build cannot be deleted, so this checks that nothing under $1 depends on it.
check_self_contained() {
  find "$1" -type l -printf '%l\n' >references
  find "$1" -name '*.cmake' -exec cat {} + >>references
  find "$1" -type f \( -name '*.so*' -o -path '*/bin/hone-*' \) -exec readelf --dynamic --wide {} + |
    grep -E 'NEEDED|PATH' >>references
  not grep -F -e "$root/" -e "$build/" references
}
