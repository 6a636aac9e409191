#!/usr/bin/env bash
# Copies what is published of a sweep's report into this folder: its design and rows, its figures, its
# claims and audit, and the champion of seed 1 in each condition.
#
#   experiments/results/collect.sh SWEEP_FOLDER NAME      such as: study locomotion
#
# SWEEP_FOLDER may be a published folder after `morphevo report`; that renews its claims and figures.
set -euo pipefail
sweep=$1
target=$(dirname "$0")/$2

mkdir -p "$target/figures"
cp "$sweep"/report/figures/*.svg "$target/figures"
# A control and a single pair of runs have no claims, and the noise control no audit.
for table in "$sweep"/report/tables/{claims,audit}.csv; do
    if [[ -f $table ]]; then cp "$table" "$target"; fi
done
if [[ ! -d $sweep/runs ]]; then exit; fi

cp "$sweep/design.toml" "$sweep/report/runs.csv" "$target"
mkdir -p "$target/champions"
(cd "$sweep/runs" && find . -path '*/seed=1/best.json') | while read -r champion; do
    condition=${champion%/seed=1/best.json}
    condition=${condition#./}
    cp "$sweep/runs/$champion" "$target/champions/${condition//\//,}.json"
done
