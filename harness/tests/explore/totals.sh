#!/usr/bin/env bash
# totals.sh PROFSIM FOLDER PROFILER: sweeps every scenario in the folder and adds up the verdicts.
# Samples that a scenario limits or corrupts on purpose are left out of the share.
set -eu

find "$2" -name '*.yaml' -print0 | while IFS= read -r -d '' file; do
    "$1" sweep "$file" --profiler "$3" 2>/dev/null || [[ $? == 1 ]] || echo "broken $file"
done | awk '
    $1 == "broken" { print; broken = 1 }
    $1 == "all" { scenarios++; exact += $2; partial += $3; declined += $4; wrong += $5 }
    /^Left out/ { left_out += $3 }
    /^Left out.*corruption/ { excused += $3 }
    END {
        judged = exact + partial + declined + wrong - left_out
        if (broken || !judged)
            exit 1
        printf "scenarios %d\nleft_out %d\njudged %d\n", scenarios, left_out, judged
        printf "exact %d\nwrong %d\n", exact, wrong - excused
        printf "percent_exact %.1f\n", 100 * exact / judged
    }'
