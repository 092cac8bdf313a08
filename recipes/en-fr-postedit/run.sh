#!/usr/bin/env bash
# Builds the en-fr-postedit bundle in WORK: the inflections and weights that `postedit` reads.
. "$(dirname "$0")/../common.sh"

python "$recipes/en-fr-postedit/build.py" "$data/fr" "$work/en-fr-postedit"
