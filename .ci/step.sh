#!/usr/bin/env bash
# step.sh TALLY ARGUMENT...: runs ./dev, prints its output in one piece, and adds what passed and failed to the tally.
set -uo pipefail

tally=$1
shift
log=$(mktemp)
trap 'rm -f "$log"' EXIT

echo "== ./dev $* has started"
./dev "$@" >"$log" 2>&1
status=$?
read -r passed failed < <(tr -d '\r' <"$log" | awk '/^[0-9]+ passed, [0-9]+ failed$/ { p += $1; f += $3 } END { print p + 0, f + 0 }')
# A step that failed without saying how, or a lane that ran nothing, counts as one failure.
if ((failed == 0)) && { ((status != 0)) || [[ $1 == test && $passed == 0 ]]; }; then
  failed=1
fi
echo "$passed $failed" >>"$tally"
echo "== ./dev $*: $failed failures in $SECONDS s" >>"$log"
flock "$tally" cat "$log"
