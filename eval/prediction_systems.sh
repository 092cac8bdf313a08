#!/usr/bin/env bash
# Trains five pronoun predictors on the same task files in WORK, and scores them on the test talks.
recipe=en-fr
. "$(dirname "$0")/../recipes/common.sh"

prepare_fr_task_files
train() {
    [ -d "$work/$1" ] || pronoun-mt train "$2" "$work/prediction-data" -o "$work/$1" "${@:3}"
}
train baseline lm --target-only
train source-aware lm
train it-labels lm --it-model en-it
train neural prediction --checkpoints "$work/en-fr.checkpoints"
train combined prediction --checkpoints "$work/en-fr.checkpoints" --combine-with "$work/source-aware"
python "$(dirname "$0")/prediction.py" "$data" test "$work"/{baseline,source-aware,it-labels,neural,combined}
