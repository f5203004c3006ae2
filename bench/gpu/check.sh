#!/usr/bin/env bash
# Checks Driftline's GPU back ends on this machine: equality with the CPU, compute-sanitizer, and the benchmark table.
# With the argument cuda-on-host it tries the folder itself, without a GPU.
set -euo pipefail
cd "$(dirname "$0")"
backend=${1:-cuda}
status=0

echo "== A first look"
./driftline_gpu_bench "$backend" --quick >/dev/null

echo "== Equality with the CPU"
./driftline_tests --gtest_brief=1 --gtest_filter='*Tpc*:*Tracking*'

if [[ $backend != cuda ]]; then
  DRIFTLINE_SEPARATE_ARRAYS=1 ./driftline_gpu_bench "$backend" --quick
  exit
fi

echo "== compute-sanitizer"
sanitize() {
  compute-sanitizer --tool "$1" --error-exitcode 1 ./driftline_gpu_bench cuda --quick | grep '^=====' || status=1
}
if command -v compute-sanitizer >/dev/null; then
  for tool in memcheck racecheck synccheck; do sanitize $tool; done
  echo "== memcheck with an allocation for each array"
  DRIFTLINE_SEPARATE_ARRAYS=1 sanitize memcheck
else
  echo "not run: compute-sanitizer is not on the path" >&2
  status=1
fi

echo "== Benchmarks"
./driftline_gpu_bench cuda
exit $status
