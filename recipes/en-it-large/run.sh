#!/usr/bin/env bash
# Builds the en-it-large bundle in WORK. Run it again to resume.
. "$(dirname "$0")/../common.sh"

# ParCorFull is left out whole: it is the test set, and its talks are the pronoun task's.
pronoun-mt train it "$data"/it/{gum.tar.xz,qa-it-v1.0.tsv} --encoder FacebookAI/roberta-base \
    --licence "Research use only: some training texts are non-commercial" \
    --training-data "GUM and QA-It" -o "$work/en-it-large" "$@"
