#!/bin/sh
# usage: run.sh BUILD TARGET SECONDS SEED...
# Runs one fuzzer in BUILD/TARGET, which keeps its corpus, its log and any input that it fails on.
set -eu
folder=$1/$2 target=$2 seconds=$3
shift 3
mkdir -p "$folder/corpus"
cp -R testdata/samples/. testdata/harbour.json "$folder/../../seeds/samples/yard.report.json" "$folder"
# Seeds from different folders may have the same name.
for seed; do
    cp "$seed" "$folder/corpus/$(echo "$seed" | tr / -)"
done
cd "$folder"
# The seeds' words include the format's keys and names.
{ echo null; cat corpus/*.*; } | LC_ALL=C grep -aoE '[A-Za-z][A-Za-z0-9_]{2,40}' | sort -u | sed 's/.*/"&"/' >words
if "../fuzz-$target" corpus -dict=words -max_total_time="$seconds" -max_len=16384 -timeout=60 -rss_limit_mb=4096 \
    -close_fd_mask=3 -print_final_stats=1 >log 2>&1 </dev/null; then
    echo "$target: $(sed -n 's/^stat::number_of_executed_units: *//p' log) inputs, no fault"
else
    tail -n 60 log
    echo "$target: failed; the input is in $folder" >&2
    exit 1
fi
