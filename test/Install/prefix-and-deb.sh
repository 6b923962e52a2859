# Packages a build, and uses a moved prefix and the contents of the .deb.
# Without the argument, first builds the last commit with plain CMake.
# RUN: bash %s %if !release %{ %build %}
source "$(dirname "$0")/Inputs/common.sh"

build=${1-$scratch/hone/build}
if [ $# -eq 0 ]; then
  clone_last_commit
  cmake -S hone -B "$build" -DHONE_BUILD_TESTS=OFF
  cmake --build "$build"
fi
cmake --install "$build" --prefix "$scratch/installed"
cpack --config "$build/CPackConfig.cmake"
rm -rf hone _CPack_Packages
mv installed 'moved prefix'
dpkg-deb --extract hone_*.deb deb

depends=$(dpkg-deb --field hone_*.deb Depends)
for package in libmlir-22 libllvm22 libstdc++6 mlir-22-tools; do
  [[ $depends == *$package* ]]
done

pipeline=--transform-interpreter=entry-point=hone_pipeline
for prefix in "$scratch/moved prefix" "$scratch/deb/usr"; do
  check_kernel mlir-opt --load-dialect-plugin="$prefix/lib/HonePlugin.so" kernel.mlir $pipeline
  check_kernel "$prefix/bin/hone-opt" kernel.mlir $pipeline
  "$prefix/bin/hone-lsp-server" --version
  test -f "$prefix/share/hone/transform-scripts/pipeline.mlir"
  test -f "$prefix/share/doc/hone/docs/embedding.md"

  check_self_contained "$prefix"

  examples=$prefix/share/doc/hone/examples/embedding
  PYTHONPATH=$prefix/lib/python3/dist-packages check_kernel python3 "$examples/minimal.py" kernel.mlir
  rm -rf user
  cmake -S "$examples" -B user -DCMAKE_PREFIX_PATH="$prefix"
  cmake --build user --target minimal-cpp minimal-c
  check_kernel user/minimal-cpp kernel.mlir
  check_kernel user/minimal-c "$(cat kernel.mlir)"
done
cmake --build user --target tiled-matmul
user/tiled-matmul
