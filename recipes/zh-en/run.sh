#!/usr/bin/env bash
# Builds the zh-en bundle in WORK. Run it again to resume.
. "$(dirname "$0")/../common.sh"

project_zh_labels
[ -d "$work/translation-data" ] || pronoun-mt prepare translation \
    --parallel "$work"/recovery-data/projected.{zh,en} \
    --valid "$zh_dev".{zh,en} -o "$work/translation-data"
pronoun-mt train translation "$work/translation-data" -o "$work/zh-en" \
    --licence "$zh_licence" --training-data "$zh_corpora" "$@"
