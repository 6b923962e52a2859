# Installs a wheel that packages the library of an existing build.
# Without the argument, installs from a git URL, and then from the wheel in pip's cache.
# RUN: bash %s %if !release %{ %build %}
source "$(dirname "$0")/Inputs/common.sh"

cp "$root"/examples/embedding/*.py .
build=${1-$scratch/hone/build}
# Debian's Python has the build backend, so no index is needed.
/usr/bin/python3 -m venv --system-site-packages from-source
if [ $# -eq 0 ]; then
  clone_last_commit
  from-source/bin/pip install --no-index --no-build-isolation --cache-dir wheels \
    "git+file://$scratch/hone@$commit"
  environments=(from-source from-wheel)
else
  # pip builds in the source directory, which must not be the checkout.
  mkdir hone
  cp -r "$root"/{CMakeLists.txt,LICENSE,docs,pyproject.toml,python,setup.py} hone
  HONE_PREBUILT_LIBRARY=$build/lib/libHoneC.so \
    from-source/bin/pip wheel --no-index --no-build-isolation --wheel-dir wheels ./hone
  environments=(from-wheel)
fi
rm -rf hone

/usr/bin/python3 -m venv from-wheel
from-wheel/bin/pip install --no-index "$(find wheels -name 'hone_mlir-*-py3-none-linux_*.whl')"

for environment in "${environments[@]}"; do
  check_self_contained "$environment"
  check_kernel "$environment/bin/python" minimal.py kernel.mlir
  "$environment/bin/python" search_tile_sizes.py
  mypy --strict --python-executable "$environment/bin/python" minimal.py search_tile_sizes.py
done
