#!/usr/bin/env bash
# Builds the zh-recovery bundle in WORK. Run it again to resume.
. "$(dirname "$0")/../common.sh"

project_zh_labels
[ -d "$work/projected-recovery" ] || pronoun-mt train recovery "$work/recovery-data" \
    -o "$work/projected-recovery" --licence "$zh_licence" --training-data "$zh_corpora" "$@"

# Eight passes over the gold labels, among some projected ones, without which subtitles get worse.
if [ ! -d "$work/gold-data" ]; then
    python "$recipes/gold.py" "$data/zh/mzprt" "$work/gold"
    awk -v RS= -v ORS='\n\n' 'NR % 140 == 0' "$work/recovery-data/projected.zh" >"$work/gold/replay.zh"
    labelled=(--labelled "$work/gold/replay.zh")
    for _ in {1..8}; do labelled+=(--labelled "$work/gold/train.zh"); done
    pronoun-mt prepare recovery "${labelled[@]}" --valid "$work/gold/tuning.zh" -o "$work/gold-data"
fi
# The tuning part is too small to choose a checkpoint, so only the last is saved.
pronoun-mt train recovery "$work/gold-data" --finetune-from "$work/projected-recovery" \
    -o "$work/zh-recovery" --max-updates 320 \
    --training-data "$zh_corpora; part of mZPRT's dev sets (Xu et al. 2022)" \
    -- --lr 1e-3 --finetune-dropout 0.3 --max-tokens 4000 --batch-size 2 --update-freq 2 \
    --save-interval-updates 0 --save-interval 100 --validate-interval 100
