#!/usr/bin/env bash
# Makes the populations that revision.py races: every fifth controller, by rank, of generations 5
# and 100 of a run in each environment. The runs have the default settings, except that each
# evaluation is one trial. The stored ones came from release 9c2a68d.
#
#   benches/teams/evolve.sh PROGRAM WORK_FOLDER
set -euo pipefail
program=$1
work=$2

for stage in early=5 late=100; do
    for environment in simple medium difficult; do
        run=$work/$environment
        "$program" run gathering --out "$run" --threads 1 \
            --set "environment=$environment" --set trials=1 --set "generations=${stage#*=}"
        for rank in $(seq 1 5 150); do
            "$program" replay "$run" --member "$rank" --out "$work/member.json" --force >/dev/null
            tr -d ' \n' <"$work/member.json"
            echo
        done >"$work/members.jsonl"
        mv "$work/members.jsonl" "$(dirname "$0")/$environment-${stage%=*}.jsonl"
    done
done
