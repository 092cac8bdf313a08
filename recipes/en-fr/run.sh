#!/usr/bin/env bash
# Builds the en-fr bundle in WORK. Run it again to resume.
. "$(dirname "$0")/../common.sh"

prepare_fr_task_files
pronoun-mt train prediction "$work/prediction-data" -o "$work/en-fr" \
    --licence "$fr_licence" --training-data "$fr_corpora" "$@"
