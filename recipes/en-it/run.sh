#!/usr/bin/env bash
# Builds the en-it bundle in WORK.
. "$(dirname "$0")/../common.sh"

# ParCorFull's talks are the pronoun task's dev and test talks, so they are left out.
pronoun-mt train it "$data"/it/{parcorfull-en.tar.xz,gum.tar.xz,qa-it-v1.0.tsv} \
    --verbnet "$data/it/verbnet3.4.tar.xz" \
    --exclude-doc-ids "$fr_talks/dev.doc-ids" --exclude-doc-ids "$fr_talks/test.doc-ids" \
    --licence "Research use only: some training texts are non-commercial, or state no licence" \
    --training-data "GUM, QA-It and ParCorFull's news texts; verb classes from VerbNet 3.4" \
    -o "$work/en-it" "$@"
