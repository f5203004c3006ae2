#!/usr/bin/env bash
# Makes pu200, ttbar, jets, muons and electrons.parquet, and field.csv, in FOLDER, from tkLayout's tables in GEOMETRY.
# It uses the seeds SET01 to SET14, so sets with different numbers share no collision.
# SIMULATE is the command that starts simulate_collisions, unless that is on PATH.
set -euo pipefail
if [[ $# != 3 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: make_samples.sh SET GEOMETRY FOLDER"
  sed -n '2,4s/^# //p' "$0"
  [[ ${1-} == --help ]] && exit 0 || exit 2
fi
set=$1 geometry=$2 out=$3 work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p "$out"
PYTHONPATH=$(cd "$(dirname "$0")/../.." && pwd)
export PYTHONPATH

simulate() {
  ${SIMULATE:-simulate_collisions} "$1" --tracker "$work/tracker.txt" --events "$2" --seed "$3" --output "$work/$1.bin"
}
read_out() { python -m validation.make_geant4_events --geometry "$geometry" "$@"; }

python -m validation.describe_tracker --geometry "$geometry" --output "$work/tracker.txt"
simulate ttbar 100 "${set}01"
simulate minbias 1050 "${set}02"
simulate jets 30 "${set}03"
simulate muons 250 "${set}04"
simulate electrons 250 "${set}05"
${SIMULATE:-simulate_collisions} field >"$out/field.csv"
read_out "$work/ttbar.bin" --seed "${set}11" --output "$out/ttbar.parquet"
read_out "$work/ttbar.bin" --events 5 --pileup 200 --library "$work/minbias.bin" --seed "${set}12" --output "$out/pu200.parquet"
read_out "$work/jets.bin" --seed "${set}13" --output "$out/jets.parquet"
for species in muons electrons; do
  read_out "$work/$species.bin" --seed "${set}14" --output "$out/$species.parquet"
done
