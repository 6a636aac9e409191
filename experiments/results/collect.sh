#!/usr/bin/env bash
# Copies what is published of a sweep's report into this folder: its rows, its figures, its claims and
# audit, and the champion of seed 1 in each condition.
#
#   experiments/results/collect.sh SWEEP_FOLDER NAME      such as: study locomotion
set -euo pipefail
sweep=$1
target=$(dirname "$0")/$2

mkdir -p "$target/figures"
cp "$sweep/report/runs.csv" "$target"
cp "$sweep"/report/figures/*.svg "$target/figures"
# One run a condition gives no claims, and the noise control no audit.
for table in "$sweep"/report/tables/{claims,audit}.csv; do
    if [[ -f $table ]]; then cp "$table" "$target"; fi
done

mkdir -p "$target/champions"
(cd "$sweep/runs" && find . -path '*/seed=1/best.json') | while read -r champion; do
    condition=${champion%/seed=1/best.json}
    condition=${condition#./}
    cp "$sweep/runs/$champion" "$target/champions/${condition//\//,}.json"
done
