#!/usr/bin/env bash
# Builds the zh-en-lexicon bundle in WORK: the fixed aligner of `score translation --source`.
. "$(dirname "$0")/../common.sh"

write_zh_corpus
python "$recipes/zh-en-lexicon/count.py" "$work/corpus" "$work/zh-en-lexicon" "$zh_licence"
