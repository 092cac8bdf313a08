# Sourced by each recipe, whose arguments are DATA WORK [options for `pronoun-mt train`].
set -euo pipefail
if [ $# -lt 2 ]; then
    echo "usage: $0 DATA WORK [options for pronoun-mt train]" >&2
    exit 2
fi
recipes=$(dirname "${BASH_SOURCE[0]}")
data=$1
work=$2
shift 2
python "$recipes/inputs.py" "${recipe:-$(basename "$(dirname "$(realpath "$0")")")}" "$data"
mkdir -p "$work"

# Sets `present` to an option for each file that isn't empty, as a missing corpus's is.
# For --parallel, give the files without their .zh and .en.
if_present() {
    present=()
    for file in "${@:2}"; do
        if [ "$1" = --parallel ] && [ -s "$file.zh" ]; then present+=("$1" "$file".{zh,en}); fi
        if [ -s "$file" ]; then present+=("$1" "$file"); fi
    done
}

zh_licence="Research use only: trained on CC BY-NC-ND 4.0 and CC BY-NC-SA 4.0 data"
zh_corpora="TVsub (Wang et al. 2018) and XDailyDialog, with pronouns projected from the English"
zh_dev=$data/zh/mzprt/subtitles.dev

# Prepared folders appear only when whole, so a recipe that is run again skips those that exist.
write_zh_corpus() {
    [ -f "$work/corpus/xdailydialog.en" ] || python "$recipes/corpus.py" "$data/zh" "$work/corpus"
}

project_zh_labels() {
    [ -d "$work/recovery-data" ] && return
    write_zh_corpus
    if_present --parallel "$work"/corpus/{tvsub,xdailydialog}
    pronoun-mt prepare recovery "${present[@]}" --valid "$zh_dev.zh" -o "$work/recovery-data"
}

zh_wider_licence="Research use only: trained on CC BY-NC-ND 4.0, CC BY-NC-SA 4.0 and unlicensed text"
zh_wider_corpora="TVsub (Wang et al. 2018), XDailyDialog, MSCTD and translated fiction, with pronouns \
projected from the English; Chinese stories and dialogues; mZPRT's dev sets (Xu et al. 2022), less \
their held-out documents"

# Leaves dialogue.tagged, classics.tagged and novels.tagged, beside the Chinese-only corpora.
project_wider_zh_labels() {
    local corpus=$work/wider-corpus
    [ -f "$corpus/done" ] && return
    python "$recipes/gold.py" "$data/zh/mzprt" "$work/gold"
    python "$recipes/corpus.py" "$data/zh" "$corpus" \
        tvsub-third msctd xdailydialog classics novels stories talks series chats
    local valid=(--valid "$work/gold/tuning.zh")
    if_present --parallel "$corpus"/{tvsub-third,msctd,xdailydialog}
    [ -d "$work/dialogue-data" ] || pronoun-mt prepare recovery "${present[@]}" "${valid[@]}" -o "$work/dialogue-data"
    # The novels are too few to be aligned alone.
    if_present --parallel "$corpus"/{classics,novels}
    touch "$corpus"/{classics,novels}.tagged
    if [ ${#present[@]} -gt 0 ]; then
        [ -d "$work/narrative-data" ] || pronoun-mt prepare recovery "${present[@]}" "${valid[@]}" -o "$work/narrative-data"
        local narrative=$work/narrative-data/projected.zh classics
        classics=$(($(documents "$narrative" 1 | grep -c '^$') - $(grep -c '^$' "$corpus/novels.zh" || true)))
        documents "$narrative" "NR <= $classics" >"$corpus/classics.tagged"
        documents "$narrative" "NR > $classics" >"$corpus/novels.tagged"
    fi
    cp "$work/dialogue-data/projected.zh" "$corpus/dialogue.tagged"
    touch "$corpus/done"
}

# The documents of a file whose number, NR, meets an awk condition.
documents() {
    awk -v RS= -v ORS='\n\n' "$2" "$1"
}

# The best threshold is about half the F1. The tuning part has hardly any subtitles, where F1 is
# highest, so the threshold that it gives a recoverer is too low.
set_threshold() {
    sed -i.tuned 's/"threshold": [0-9.]*/"threshold": 0.2/' "$1/manifest.json"
    rm "$1/manifest.json.tuned"
}

# Sets `repeated` to an option and its value, so many times over.
repeat() {
    repeated=()
    for _ in $(seq "$1"); do repeated+=("$2" "$3"); done
}

fr_licence="Research use only: trained partly on CC BY-NC-ND 3.0 data"
fr_corpora="Europarl, OpenSubtitles (Lopes et al. 2020) and 27 TED talks, aligned with eflomal"
fr_talks=$data/fr/discomt2015

prepare_fr_task_files() {
    [ -f "$work/prediction-data/valid.doc-ids" ] && return
    python "$recipes/french_corpus.py" "$data/fr" "$work/corpus"
    pronoun-mt prepare prediction --parallel "$work"/corpus/corpus.{en,fr} -o "$work/prediction-data/train"
    for suffix in data lemma.data doc-ids; do
        cat "$fr_talks/dev.$suffix" >"$work/prediction-data/valid.$suffix"
    done
}
