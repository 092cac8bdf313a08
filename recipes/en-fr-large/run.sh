#!/usr/bin/env bash
# Builds the en-fr-large bundle in WORK. Run it again to resume.
. "$(dirname "$0")/../common.sh"

prepare_fr_task_files
# Each file gives an equal share of the sample, so speech gets files of its own.
from=$work/prediction-data to=$work/encoder-data
if [ ! -f "$to/valid.doc-ids" ]; then
    mkdir -p "$to"
    last=$(cat "$work/corpus/written-documents")
    for suffix in data lemma.data doc-ids; do
        awk -v last="$last" -v written="$to/train-written.$suffix" -v spoken="$to/train-spoken.$suffix" \
            -v ids="$from/train.doc-ids" '{ getline id < ids; print > (id + 0 <= last ? written : spoken) }' \
            <"$from/train.$suffix"
    done
    cp "$from"/valid.{data,lemma.data,doc-ids} "$to"
fi
pronoun-mt train encoder "$to" -o "$work/en-fr-large" \
    --licence "$fr_licence" --training-data "$fr_corpora" "$@"
