"""Every change that `postedit` makes to t5-small's French for the dev talks, for reading.

Usage: python eval/postedit_t5.py DATA WORK. It needs the [hf] extra, and downloads the model.
"""

import re
import sys
from pathlib import Path

from pronoun_mt.documents.reading import read_texts
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.prediction.postediting import Posteditor
from pronoun_mt.prediction.predictor import Predictor
from pronoun_mt.prediction.task_files import read_sentences

MODEL, BATCH_SIZE = "google-t5/t5-small", 48


def translate(lines: list[str]) -> list[str]:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer, model = (
        AutoTokenizer.from_pretrained(MODEL),
        AutoModelForSeq2SeqLM.from_pretrained(MODEL),
    )
    by_length, french = sorted(set(filter(None, lines)), key=lambda x: (len(x), x)), {"": ""}
    for start in range(0, len(by_length), BATCH_SIZE):
        batch = by_length[start : start + BATCH_SIZE]
        prompts = tokenizer(
            [f"translate English to French: {x}" for x in batch], return_tensors="pt", padding=True
        )
        output = model.generate(
            **prompts, num_beams=1, max_new_tokens=2 * prompts["input_ids"].size(1)
        )
        french |= zip(batch, tokenizer.batch_decode(output, skip_special_tokens=True), strict=True)
    return [french[line] for line in lines]


def main(data: Path, work: Path) -> None:
    talks, document = data / "fr/discomt2015", None
    english: list[str] = []
    for sentence in read_sentences(talks / "dev.data", talks / "dev.doc-ids"):
        english += [""] * (sentence.document != document)
        english.append(re.sub(r" (?=[.,?!;:]|'\w)", "", " ".join(sentence.source)))
        document = sentence.document
    translated = work / "t5-small.fr"
    if not translated.exists():
        write_lines(translated, translate(english))
    french = list(read_texts(translated))
    results = list(Posteditor(Predictor()).postedit(zip(english, french, strict=True)))
    for index, result in enumerate(results):
        if result.edits:
            print(*french[max(index - 2, 0) : index], sep="\n")
            print(f"English: {english[index]}\n- {result.text}\n+ {result.edited}\n")
    edits, suggestions = (
        sum(len(getattr(r, kind)) for r in results) for kind in ("edits", "suggestions")
    )
    print(f"{sum(map(bool, english))} lines, {edits} edits, {suggestions} suggestions")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
