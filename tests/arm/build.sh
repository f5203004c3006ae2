#!/usr/bin/env bash
# build.sh FOLDER: builds FOLDER/arm, once ./run arm has made the environments in FOLDER.
set -euo pipefail
build=$1/arm cross=$1/environment-cross libraries=$1/environment-arm

if [[ ! -d $libraries/headers ]]; then
  # Arrow comes from PyPI, as for the wheel, and oneTBB from Debian or Ubuntu. The system's own packages stay as they are.
  pip install --quiet --root-user-action ignore --upgrade --no-deps --only-binary :all: --target "$libraries" \
    --platform manylinux_2_28_aarch64 'pyarrow==24.*'
  mkdir -p "$libraries/apt/lists/partial"
  cd "$libraries/apt"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State="$PWD" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD")
  "${apt[@]}" update
  "${apt[@]}" download libtbb-dev libtbb12
  for package in *.deb; do dpkg-deb --extract "$package" "$libraries"; done
  mkdir "$libraries/headers"
  ln -s "$CONDA_PREFIX"/include/{CLI,indicators,toml++} "$libraries/headers"
fi

tools=$cross/bin/aarch64-conda-linux-gnu
unset CXXFLAGS LDFLAGS CMAKE_PREFIX_PATH
[[ -f $build/build.ninja ]] || cmake -S "$(dirname "$(realpath "$0")")" -B "$build" -G Ninja --log-level=WARNING \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER="$tools-g++" \
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=14 -DDRIFTLINE_CUDA=OFF \
  -DARM_LIBRARIES="$libraries" -DHWY_DIR="$libraries/lib/cmake/hwy"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

cat >"$build/emulate" <<END
#!/bin/sh
exec "$cross/bin/qemu-execve-aarch64" -L "$cross/aarch64-conda-linux-gnu/sysroot" "\$@"
END
chmod +x "$build/emulate"
echo "Try: $build/emulate $build/driftline/bin/driftline info"
