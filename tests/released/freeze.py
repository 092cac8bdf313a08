"""Record a release: its surface, and a tiny stored folder of each kind, with what each gives.

Usage: python tests/released/freeze.py OUT, with the release installed. Run it once for each new
format version, and never again for an old one.
"""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import surface
import uses

PEOPLE = {"妈妈": ("她", "She"), "爸爸": ("他", "He"), "小猫": ("它", "It")}
IT = {
    "pleonastic": "It is easy to see that he left.",
    "anaphoric": "It has four wheels.",
    "event": "It happened suddenly.",
}
FRENCH = [
    "il\tIl\tIt rains .\tREPLACE_0 pleut .\t0-0 1-1 2-2",
    "ils\tIls\tThey sing .\tREPLACE_0 chantent .\t0-0 1-1 2-2",
    "ce\tC'\tIt is true .\tREPLACE_0 est vrai .\t0-0 1-1 2-2 3-3",
]


def write_texts(out):
    tagged = [x for who, (it, _) in PEOPLE.items() for x in (f"{who}来了", f"<{it}>饿了", "")]
    english = [x for _, it in PEOPLE.values() for x in ("Someone came.", f"{it} is hungry.", "")]
    labelled = (
        json.dumps({"text": text, "pronouns": [{"offset": 0, "label": label}]})
        for label, text in IT.items()
    )
    files = {
        "tagged.txt": tagged,
        "chinese.txt": [line.split(">")[-1] for line in tagged],
        "english.txt": IT.values(),
        "train.zh": tagged * 20,
        "train.en": english * 20,
        "it.jsonl": [x for line in labelled for x in (line, "")] * 6,
        "dict.txt": ["饿 1", "了 1"],
        "french/train.data": FRENCH * 8,
        "french/valid.data": FRENCH,
    }
    (out / "french").mkdir(parents=True)
    for name, lines in files.items():
        (out / name).write_text("".join(line + "\n" for line in lines), "utf-8")


def main(out):
    def run(command):
        subprocess.run([sys.executable, "-m", "pronoun_mt", *command.split()], cwd=out, check=True)

    write_texts(out)
    parts = surface.commands, surface.public_names, surface.fairseq_names
    record = {part.__name__: part() for part in parts}
    lines = (
        f"{json.dumps([part, name, value])}\n"
        for part, names in record.items()
        for name, value in names.items()
    )
    (out / "surface.jsonl").write_text("".join(lines))

    run("prepare recovery --labelled train.zh --valid tagged.txt -o recovery-data")
    pair = "train.zh train.en"
    run(f"prepare translation --parallel {pair} --valid {pair} -o translation-data")
    dictionaries = "--source-dictionary dict.txt --target-dictionary dict.txt"
    run(f"prepare translation --test chinese.txt {dictionaries} -o generation-data")
    run("train it it.jsonl -o it")
    run("train lm french -o lm")
    run("train lm french --target-only -o target-only-lm")
    run("train lm french --it-model it -o labelled-lm")
    for name in uses.TRAINING:
        run(uses.training_command(name, uses.UPDATES))
        # The bundle was made from this one, and a run resumes from it.
        (out / f"{name}.checkpoints/checkpoint_best.pt").unlink()
    (out / "outputs").mkdir()
    for name, command in uses.USES.items():
        run(f"{command} {name} -o outputs/{name}")
    for name in itertools.chain(["it.jsonl", "dict.txt"], pair.split()):
        (out / name).unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
