#!/bin/sh
# Checks the game, runs its scripts, and verifies its replays against the game as it is now.
# Set TACTUS if the program is not on the PATH.
set -eu
cd "$(dirname "$0")"
tactus=${TACTUS:-tactus}

@NATIVE@./build.sh
"$tactus" check .@MODULE@
for script in tests/*.txt; do
    "$tactus" run . --commands "$script" --paranoid@MODULE@
done
"$tactus" replay verify replays --game .@MODULE@
