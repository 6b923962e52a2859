# Builds Hone inside another project, from a git URL. ThreadSanitizer shares that build.
# REQUIRES: release
# RUN: bash %s
source "$(dirname "$0")/Inputs/common.sh"

clone_last_commit
export CXXFLAGS='-fsanitize=thread -g1'
mkdir user
cp hone/{test/Install/Inputs/CMakeLists.txt,test/Embedding/Inputs/threads.cpp} user
cp hone/examples/embedding/minimal.cpp user
cp -r hone/bench/kernels .
cmake -S user -B build -DHONE_URL="file://$scratch/hone" -DHONE_COMMIT="$commit"
cmake --build build
test ! -e build/_deps/hone-build/bin/hone-opt
cp build/{minimal,threads} .
rm -rf hone build

# The race test is `threads`. This one uses MLIR's own workers, whose atomics
# ThreadSanitizer cannot see.
TSAN_OPTIONS=report_bugs=0 check_kernel ./minimal kernel.mlir
./threads kernels/*.mlir
