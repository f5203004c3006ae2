#!/usr/bin/env bash
# What ./run demo runs, writing into the folder $1.
set -euo pipefail
mkdir -p "$1"
cd "$1"

step() {
  printf '\n$ %s\n' "$*"
  "$@"
}

step driftline tpc simulate --occupancy 0.1 -o digits.parquet --truth truth.parquet
step driftline tpc cluster digits.parquet -o clusters.parquet
step driftline tpc score truth.parquet clusters.parquet

step driftline lst simulate pileup --events 2 -o events.parquet
step driftline lst track events.parquet -o candidates.parquet
step driftline lst score events.parquet candidates.parquet

printf '\nThe scores are those of a toy simulation. The files are in %s\n' "$PWD"
