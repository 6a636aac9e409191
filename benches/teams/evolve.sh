#!/usr/bin/env bash
# Prints a population for revision.py to race: every fifth controller, by rank, of one generation of
# a run. The run has the default settings, except that each evaluation is one trial.
#
#   benches/teams/evolve.sh PROGRAM RUN_FOLDER ENVIRONMENT GENERATION > ENVIRONMENT-NAME.jsonl
#
# The stored ones came from release 9c2a68d. `early` is generation 5. `late` is generation 100 in
# the simple environment, and 50 in the others.
set -euo pipefail
program=$1
run=$2

"$program" run gathering --out "$run" \
    --set "environment=$3" --set trials=1 --set "generations=$4" >&2
for rank in $(seq 1 5 150); do
    "$program" replay "$run" --member "$rank" --out "$run/member.json" --force >&2
    tr -d ' \n' <"$run/member.json"
    echo
done
