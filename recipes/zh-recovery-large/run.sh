#!/usr/bin/env bash
# Builds the zh-recovery-large bundle in WORK. Run it again to resume.
. "$(dirname "$0")/../common.sh"

project_wider_zh_labels
corpus=$work/wider-corpus gold=$work/gold excerpts=$work/excerpts
valid=(--valid "$gold/tuning.zh")

# 1. Projected labels, and written pronouns that training takes out.
if [ ! -d "$work/encoder-data" ]; then
    mkdir -p "$excerpts"
    python "$recipes/excerpts.py" 1150000 8 "$corpus/dialogue.tagged" >"$excerpts/dialogue.jsonl"
    python "$recipes/excerpts.py" 580000 6 "$corpus/classics.tagged" >"$excerpts/classics.jsonl"
    python "$recipes/excerpts.py" 140000 2 "$corpus/novels.tagged" >"$excerpts/novels.jsonl"
    python "$recipes/excerpts.py" 280000 2.5 "$corpus/stories.zh" >"$excerpts/stories.jsonl"
    python "$recipes/excerpts.py" 50000 1.5 "$corpus/series.zh" >"$excerpts/series.jsonl"
    if_present --labelled "$excerpts"/{dialogue,classics,novels}.jsonl
    labelled=("${present[@]}")
    if_present --unlabelled "$excerpts"/{stories,series}.jsonl
    pronoun-mt prepare recovery "${labelled[@]}" "${present[@]}" "${valid[@]}" -o "$work/encoder-data"
fi
[ -d "$work/projected-encoder" ] || pronoun-mt train recovery "$work/encoder-data" \
    -o "$work/projected-encoder" --licence "$zh_wider_licence" "$@" \
    -- --arch pretrained_encoder --disable-validation

# Arguments: the new model's name, the model that it starts from, its updates, its learning rate.
finetune() {
    [ -d "$work/$1" ] || pronoun-mt train recovery "$work/$1-data" --finetune-from "$work/$2" \
        -o "$work/$1" --max-updates "$3" --training-data "$zh_wider_corpora" \
        -- --lr "$4" --finetune-dropout 0.1 --disable-validation --save-interval 100
}

# 2. Three passes over the gold labels, less the tuning part.
pronoun-mt prepare recovery --labelled "$gold/train.zh" "${valid[@]}" -o "$work/tuning-encoder-data"
finetune tuning-encoder projected-encoder 270 5e-4

# 3. The tuning part too. Gold labels are too few to leave any out.
pronoun-mt prepare recovery --labelled="$gold"/{train,tuning,tuning}.zh "${valid[@]}" \
    -o "$work/gold-encoder-data"
finetune gold-encoder tuning-encoder 145 3.5e-4

# 4. The built-in default joins in, and the model of stage 2 calibrates the pair.
python "$recipes/partner.py" "$work/gold-encoder" zh-recovery 0.4 \
    "$work/tuning-encoder" "$gold/tuning.zh" "$work/zh-recovery-large"
set_threshold "$work/zh-recovery-large"
