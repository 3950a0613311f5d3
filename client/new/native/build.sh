#!/bin/sh
# Builds module.so. It is linked to nothing, because the program that loads it has the whole API.
set -eu
cd "$(dirname "$0")"
program=$(command -v "${TACTUS:-tactus}") || { echo "Put tactus on the PATH, or set TACTUS." >&2; exit 1; }
headers=$(dirname "$(readlink -f "$program")")/../include

${CC:-cc} -std=c17 -O2 -g -Wall -shared -fPIC -fvisibility=hidden -I"$headers" -o module.so ./*.c
