#!/usr/bin/env bash
# Builds the zh-en-checker bundle in WORK: the network with which `check` judges a pronoun.
. "$(dirname "$0")/../common.sh"

export PYTHONPATH=$recipes${PYTHONPATH:+:$PYTHONPATH}
[ -f "$work/examples.npz" ] || python "$recipes/zh-en-checker/examples.py" "$data/zh" "$work/examples.npz"
python "$recipes/zh-en-checker/fit.py" "$work/examples.npz" "$work/zh-en-checker" "$zh_licence"
