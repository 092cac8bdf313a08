#!/usr/bin/env bash
# Builds the zh-recovery bundle in WORK. Run it again to resume.
. "$(dirname "$0")/../common.sh"

project_zh_labels
pronoun-mt train recovery "$work/recovery-data" -o "$work/zh-recovery" \
    --licence "$zh_licence" --training-data "$zh_corpora" "$@"
