#!/usr/bin/env bash
# Builds the zh-en bundle in WORK. Run it again to resume.
. "$(dirname "$0")/../common.sh"

provenance=(--licence "$zh_licence" --training-data "$zh_corpora")
projected=$work/recovery-data/projected

# Prepares NAME-data, in the first stage's vocabularies. The rest is options for stage_text.py.
prepare_stage() {
    local name=$1
    shift
    [ -d "$work/$name-data" ] && return
    python "$recipes/zh-en/stage_text.py" "$projected" "$work/$name" "$@"
    pronoun-mt prepare translation --parallel "$work/$name".{zh,en} --valid "$zh_dev".{zh,en} \
        --vocabulary-from "$work/first" -o "$work/$name-data"
}

project_zh_labels
[ -d "$work/translation-data" ] || pronoun-mt prepare translation \
    --parallel "$projected".{zh,en} --valid "$zh_dev".{zh,en} -o "$work/translation-data"
[ -d "$work/first" ] || pronoun-mt train translation "$work/translation-data" -o "$work/first" "$@"

# More of the corpus, with some lines joined.
prepare_stage joined
if [ ! -d "$work/second" ]; then
    pronoun-mt train translation "$work/joined-data" --finetune-from "$work/first" \
        -o "$work/joined-best" --max-updates 4000 -- --lr 2.5e-3 --end-learning-rate 1.25e-3 --seed 2
    pronoun-mt export "$work/joined-best.checkpoints/checkpoint_last.pt" -o "$work/second"
fi

# The episodes most like the dev set, with the built-in recoverer's own pronouns.
prepare_stage recovered --like "$zh_dev.en" --recoverer zh-recovery --whole
pronoun-mt train translation "$work/recovered-data" --finetune-from "$work/second" \
    -o "$work/third" --max-updates 1500 -- --lr 1e-3 --seed 3 --warmup-updates 20 \
    --save-interval-updates 100 --keep-interval-updates 5
# The average of the five that are kept.
pronoun-mt export "$work"/third.checkpoints/checkpoint_[0-9]*_*.pt -o "$work/zh-en" "${provenance[@]}"
