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

# Arguments: the new model's name, the model that it starts from, its updates, its learning rate,
# and further options for fairseq.
finetune() {
    [ -d "$work/$1" ] || pronoun-mt train recovery "$work/$1-data" --finetune-from "$work/$2" \
        -o "$work/$1" --max-updates "$3" --training-data "$zh_wider_corpora" \
        -- --lr "$4" --finetune-dropout 0.1 --disable-validation --save-interval 100 "${@:5}"
}

# 2. Three passes over the gold labels, less the tuning part.
pronoun-mt prepare recovery --labelled "$gold/train.zh" "${valid[@]}" -o "$work/tuning-encoder-data"
finetune tuning-encoder projected-encoder 270 5e-4

# 3. The tuning part too. Gold labels are too few to leave any out.
pronoun-mt prepare recovery --labelled="$gold"/{train,tuning,tuning}.zh "${valid[@]}" \
    -o "$work/gold-encoder-data"
finetune gold-encoder tuning-encoder 145 3.5e-4

# 4. Twice as much text again, which teaches it more of who is meant.
more=$work/more-excerpts
if [ ! -d "$work/longer-encoder-data" ]; then
    mkdir -p "$more"
    python "$recipes/excerpts.py" 2200000 6 "$corpus/dialogue.tagged" >"$more/dialogue.jsonl"
    python "$recipes/excerpts.py" 650000 5 "$corpus/classics.tagged" >"$more/classics.jsonl"
    python "$recipes/excerpts.py" 280000 1.5 "$corpus/stories.zh" >"$more/stories.jsonl"
    if_present --labelled "$more"/{dialogue,classics}.jsonl "$excerpts/novels.jsonl"
    labelled=("${present[@]}")
    if_present --unlabelled "$more/stories.jsonl"
    pronoun-mt prepare recovery "${labelled[@]}" "${present[@]}" "${valid[@]}" -o "$work/longer-encoder-data"
fi
finetune longer-encoder gold-encoder 4500 8e-4 --batch-size 4 --finetune-dropout 0

# 5. Stages 2 and 3 again. Gold labels alone would undo most of stage 4, so projected ones are
# replayed among them. As `--unlabelled` text they teach who, and not where.
python "$recipes/excerpts.py" 100000 9 "$more/dialogue.jsonl" >"$more/dialogue.replay.jsonl"
python "$recipes/excerpts.py" 35000 7 "$more/classics.jsonl" >"$more/classics.replay.jsonl"
if_present --unlabelled "$more"/{dialogue,classics}.replay.jsonl
pronoun-mt prepare recovery --labelled="$gold"/{train,train,train}.zh "${present[@]}" "${valid[@]}" \
    -o "$work/tuning-again-data"
finetune tuning-again longer-encoder 600 4e-4
pronoun-mt prepare recovery --labelled="$gold"/{train,tuning,tuning}.zh "${present[@]}" "${valid[@]}" \
    -o "$work/gold-again-data"
finetune gold-again tuning-again 400 2.5e-4

# 6. The built-in default joins in, and the model before the last calibrates the pair.
python "$recipes/partner.py" "$work/gold-again" zh-recovery 0.4 \
    "$work/tuning-again" "$gold/tuning.zh" "$work/zh-recovery-large"
set_threshold "$work/zh-recovery-large"
