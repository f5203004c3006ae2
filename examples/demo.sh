#!/usr/bin/env bash
# What ./run demo runs, writing into the folder $1.
set -euo pipefail
mkdir -p "$1"
cd "$1"

step() {
  printf '\n$ %s\n' "$*" >&2
  "$@"
}

# table_line NAME SCORES EFFICIENCY [FAKE_RATE]: those two figures, from what score printed.
table_line() {
  LC_ALL=C awk -v name="$1" -v efficiency="$3" -v fake_rate="${4:-fake_rate}" '{ percent[$1] = 100 * $2 }
    END { printf "%-24s%9.1f%%%10.1f%%\n", name, percent[efficiency], percent[fake_rate] }' "$2"
}

step driftline tpc simulate --occupancy 0.1 -o digits.parquet --truth truth.parquet
step driftline tpc cluster digits.parquet -o clusters.parquet
step driftline tpc cluster digits.parquet --neural -o neural.parquet
step driftline tpc score truth.parquet clusters.parquet >clusters.txt
step driftline tpc score truth.parquet neural.parquet >neural.txt
step driftline tpc show digits.parquet --row 10 --truth truth.parquet -o clusters.png

step driftline lst simulate pileup --events 2 -o events.parquet
step driftline lst track events.parquet -o candidates.parquet
step driftline lst score events.parquet candidates.parquet >candidates.txt
step driftline lst show events.parquet candidates.parquet --above-pt 1.5 -o tracks.png

step driftline silicon simulate --pileup 100 -o silicon
step driftline silicon track silicon --geometry silicon/detectors.csv -o silicon-tracks.parquet
step driftline silicon score silicon silicon-tracks.parquet >silicon.txt
step driftline silicon show silicon silicon-tracks.parquet --geometry builtin --above-pt 1.5 -o silicon.png

printf '\n%-24s%10s%11s\n' 'Toy simulations' Efficiency 'Fake rate'
table_line 'TPC, classical' clusters.txt efficiency
table_line 'TPC, neural' neural.txt efficiency
table_line 'Tracking, pile-up 200' candidates.txt efficiency_central_all_collisions
table_line 'Hits alone, pile-up 100' silicon.txt efficiency_above_0.3_gev fake_rate_above_0.3_gev
printf '\nTracking efficiency is for |eta| < 2.4, and from hits alone for pT > 0.3 GeV.\n'
printf 'The pictures lie beside the other files:\n'
printf '  %s\n' "$PWD/clusters.png" "$PWD/tracks.png" "$PWD/silicon.png"
