"""Is the gain only that of a weakened baseline? Two small translators, alike but for their source.

Usage: python eval/raw_control.py DATA WORK SET... [--model BUNDLE] [--updates N]
DATA is a folder from `prepare translation`. One model sees its pronouns, and the other never does.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from mzprt import LabelledSet
from tables import table
from translation import MEASURES, compared

from pronoun_mt import Translator
from pronoun_mt.bundles.folders import create_folder, open_folder
from pronoun_mt.bundles.ragged import load_ragged, save_ragged
from pronoun_mt.translation.formats import DATA_KIND, SOURCE_MODEL, TARGET_MODEL

SMALL = """--encoder-layers 2 --decoder-layers 1 --encoder-embed-dim 128 --encoder-ffn-embed-dim 384
    --update-freq 1 --lr 6e-3"""


def without_pronouns(path: Path, output: Path) -> None:
    data = open_folder(path, DATA_KIND)
    with create_folder(output, DATA_KIND, {}) as folder:
        for name in (SOURCE_MODEL, TARGET_MODEL):
            shutil.copyfile(data.file(name), folder / name)
        for name in ("train.safetensors", "valid.safetensors"):
            columns = load_ragged(data.file(name))
            save_ragged(columns | {"filled": columns["raw"]}, folder / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("sets", nargs="*", type=LabelledSet)
    parser.add_argument("--model")
    parser.add_argument("--updates", default="1200")
    arguments = parser.parse_args()
    work = arguments.work
    work.mkdir(exist_ok=True)
    without_pronouns(arguments.data, work / "raw-data")
    for name, data in (("raw", work / "raw-data"), ("mixed", arguments.data)):
        if not (work / name).exists():
            options = ["-o", work / name, "--max-updates", arguments.updates, "--", *SMALL.split()]
            command = [sys.executable, "-m", "pronoun_mt", "train", "translation", data, *options]
            subprocess.run(command, check=True)
    systems = {
        "trained on raw source": Translator.load(work / "raw", recover=False),
        "trained on both, no recovery": Translator.load(work / "mixed", recover=False),
        "trained on both, recovery": Translator.load(work / "mixed", model=arguments.model),
    }
    print(*table("Set", "Translator", *MEASURES.values()), sep="\n")
    for labelled in arguments.sets:
        outputs = {name: system.translate(labelled.raw) for name, system in systems.items()}
        print(*compared(labelled, outputs), sep="\n")


if __name__ == "__main__":
    main()
