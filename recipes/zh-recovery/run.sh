#!/usr/bin/env bash
# Builds the zh-recovery bundle in WORK, and on the way its teacher. Run it again to resume.
. "$(dirname "$0")/../common.sh"

corpus=$work/wider-corpus gold=$work/gold excerpts=$work/teacher-excerpts

# Arguments: the new model's name, then options for `prepare recovery`.
prepare() {
    local name=$1
    shift
    [ -d "$work/$name-data" ] ||
        pronoun-mt prepare recovery "$@" --valid "$gold/tuning.zh" -o "$work/$name-data"
}

# Arguments: the new model's name, the model that it starts from, its updates, fairseq's options.
finetune() {
    [ -d "$work/$1" ] || pronoun-mt train recovery "$work/$1-data" --finetune-from "$work/$2" \
        -o "$work/$1" --max-updates "$3" --licence "$zh_wider_licence" \
        --training-data "$zh_wider_corpora" -- --max-tokens 4000 "${@:4}"
}

# Eight passes over the gold labels, among others, without which subtitles get worse.
# The tuning part is too small to choose a checkpoint, so only the last is saved.
finetune_on_gold() {
    repeat 8 --labelled "$gold/train.zh"
    prepare "$1" "${repeated[@]}" "${@:4}"
    finetune "$1" "$2" "$3" --lr 1e-3 --finetune-dropout 0.3 --batch-size 2 --update-freq 2 \
        --save-interval-updates 0 --save-interval 100 --validate-interval 100
}

# 1. Dialogue, with projected labels and then gold ones.
project_zh_labels
project_wider_zh_labels
[ -d "$work/projected-recovery" ] || pronoun-mt train recovery "$work/recovery-data" \
    -o "$work/projected-recovery" --licence "$zh_licence" --training-data "$zh_corpora" "$@"
documents "$work/recovery-data/projected.zh" 'NR % 140 == 0' >"$gold/replay.zh"
finetune_on_gold dialogue-recovery projected-recovery 320 --labelled "$gold/replay.zh"

# 2. Fiction too, with projected labels. The learning rate is left high for the next stage.
if_present --labelled "$corpus"/{classics,novels,dialogue}.tagged
prepare narrative-recovery "${present[@]}"
finetune narrative-recovery dialogue-recovery 1750 \
    --lr 2.5e-3 --weight-decay 0.03 --total-num-update 3000 --disable-validation

# 3. The large model's probabilities, on text of every kind.
if [ ! -f "$work/taught.jsonl" ]; then
    "$recipes/zh-recovery-large/run.sh" "$data" "$work"
    python "$recipes/partner.py" "$work/gold-encoder" "$(realpath "$work/narrative-recovery")" 0.25 \
        "$work/tuning-encoder" "$gold/tuning.zh" "$work/teacher"
    mkdir -p "$excerpts"
    while read -r characters least file; do
        python "$recipes/excerpts.py" "$characters" "$least" "$file" >"$excerpts/${file##*/}"
    done <<EOF
400000 0.5 $corpus/stories.zh
140000 2 $corpus/novels.tagged
130000 0 $corpus/talks.zh
60000 0 $corpus/chats.zh
70000 0 $corpus/series.zh
100000 6 $work/excerpts/classics.jsonl
250000 8 $work/excerpts/dialogue.jsonl
EOF
    python "$recipes/teach.py" "$work/teacher" "$excerpts"/* >"$work/taught.part"
    mv "$work/taught.part" "$work/taught.jsonl"
fi
documents "$corpus/dialogue.tagged" 'NR % 5 < 2' >"$work/replay.zh"
repeat 4 --soft-labelled "$work/taught.jsonl"
prepare distilled-recovery "${repeated[@]}" --labelled "$work/replay.zh"
finetune distilled-recovery narrative-recovery 1800 \
    --lr 1.5e-3 --weight-decay 0.03 --finetune-dropout 0.1 --disable-validation

# 4. Gold labels again.
documents "$corpus/dialogue.tagged" 'NR % 70 == 0' >"$gold/replay.zh"
documents "$work/taught.jsonl" 'NR % 10 == 0' >"$gold/replay.jsonl"
finetune_on_gold zh-recovery distilled-recovery 400 \
    --labelled "$gold/replay.zh" --soft-labelled "$gold/replay.jsonl"
set_threshold "$work/zh-recovery"
