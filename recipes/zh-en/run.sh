#!/usr/bin/env bash
# Builds the zh-en bundle in WORK. Run it again to resume.
. "$(dirname "$0")/../common.sh"

corpora="TVsub (Wang et al. 2018), XDailyDialog, MSCTD, translated fiction, news, Tatoeba and \
children's stories, with pronouns projected from the English; the Q&A and fiction of mZPRT's dev sets \
(Xu et al. 2022), less their tuning and held-out documents"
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
[ -d "$work/dialogue" ] || pronoun-mt export "$work"/third.checkpoints/checkpoint_[0-9]*_*.pt -o "$work/dialogue"

# Arguments: the new model's name, the model that it starts from, its updates, fairseq's options.
train_on() {
    [ -d "$work/$1" ] && return
    pronoun-mt train translation "$work/${1%-again}-data" --finetune-from "$work/$2" -o "$work/$1-best" \
        --max-updates "$3" -- --max-tokens 2000 --update-freq 3 "${@:4}"
    pronoun-mt export "$work/$1-best.checkpoints/checkpoint_last.pt" -o "$work/$1"
}

# Prepares NAME-data from all kinds of text. The rest is options for mixed_text.py.
prepare_mix() {
    [ -d "$work/$1-data" ] && return
    python "$recipes/zh-en/mixed_text.py" "$data" "$work"/{dialogue,narrative}-data/projected "$work/$1" "${@:2}"
    pronoun-mt prepare translation --parallel "$work/$1".{zh,en} --valid "$zh_dev".{zh,en} \
        --vocabulary-from "$work/first" -o "$work/$1-data"
}

# Fiction, conversation and general text too, with shields. The learning rate is left high.
project_wider_zh_labels
prepare_mix mixed
train_on mixed dialogue 900 --lr 2e-3 --end-learning-rate 1.27e-3 --seed 4 --warmup-updates 50

# A smaller mix, with the recoverer's own pronouns, while the learning rate falls.
prepare_mix settled --last "$work/gold/train" --recoverer zh-recovery
train_on settled mixed 510 --lr 1.1e-3 --end-learning-rate 5e-5 --seed 5 --warmup-updates 10

# Arguments: the new model's name, the model whose last checkpoint it takes, and its other part.
blend() {
    [ -d "$work/$1" ] || python "$recipes/zh-en/blend.py" "$work/$2-best.checkpoints/checkpoint_last.pt" \
        "$work/$3" "$work/$1" "$zh_wider_licence" "$corpora"
}

prepare_mix last --last "$work/gold/train" --recoverer zh-recovery --share 0.35
train_on last settled 200 --lr 3e-4 --seed 6 --warmup-updates 5
blend blended last dialogue

# A second round over the same two mixes. A third gained nothing on the tuning sets.
train_on mixed-again blended 1400 --lr 1.6e-3 --end-learning-rate 8e-4 --seed 7 --warmup-updates 30
train_on settled-again mixed-again 600 --lr 8e-4 --end-learning-rate 2e-5 --seed 8 --warmup-updates 10
blend zh-en settled-again blended
