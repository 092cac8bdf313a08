"""The NDPR paper's Tables 1 and 2, with every system trained on the same data for as many updates.

Usage: python eval/paper.py DATA WORK SET... [--updates N]. Needs gensim, for word2vec.
DATA is a folder from `prepare recovery`. Table 2 is of the first SET. Run it again to resume.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from mzprt import LabelledSet
from tables import row, table

from pronoun_mt import Recoverer
from pronoun_mt.bundles.ragged import load_ragged
from pronoun_mt.documents.writing import write_lines
from pronoun_mt.recovery.formats import VOCABULARY
from pronoun_mt.recovery.networks.ndpr import NDPRSettings

VECTORS = "--word-vectors={vectors}"
# As in the paper, only NDPR-rand of its networks starts from random embeddings.
SYSTEMS = {
    "MEPR": "--arch mepr --lr 0.05 --weight-decay 0",
    "NRM": f"--arch nrm {VECTORS}",
    "BiGRU": f"--arch ndpr --attention none {VECTORS}",
    "NDPR-rand": "--arch ndpr",
    "NDPR-PC-BiGRU": f"--arch ndpr --pronoun-centred {VECTORS}",
    "NDPR-W": f"--arch ndpr --attention word {VECTORS}",
    "NDPR-S": f"--arch ndpr --attention sentence {VECTORS}",
    "NDPR": f"--arch ndpr {VECTORS}",
    "Ours": "--arch dialogue_attention",
}
ABLATIONS = ("NDPR-S", "NDPR-W", "NDPR")
MIN_GOLD = 5  # for a row in Table 2


def train_word2vec(data: Path, output: Path) -> None:
    """On the training text: the paper's vectors, from Zhihu, aren't among our data."""
    from gensim.models import Word2Vec

    words = json.loads((data / VOCABULARY).read_bytes())
    rows = load_ragged(data / "train.safetensors")["words"]
    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch, "text")
        lines = (" ".join(words[i] for i in rows[n][:-1].tolist()) for n in range(len(rows)))
        write_lines(text, lines)
        size = NDPRSettings.embedding_size
        model = Word2Vec(corpus_file=str(text), vector_size=size, epochs=2, workers=1, min_count=2)
    vectors = zip(model.wv.index_to_key, model.wv.vectors, strict=True)
    write_lines(output, (" ".join([word, *(f"{x:.4f}" for x in v)]) for word, v in vectors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("sets", nargs="+", type=LabelledSet)
    parser.add_argument("--updates", default="250")
    arguments = parser.parse_args()
    arguments.work.mkdir(exist_ok=True)
    vectors = arguments.work.resolve() / "word2vec.txt"
    if not vectors.exists():
        train_word2vec(arguments.data, vectors)

    scores = {}
    for name, options in SYSTEMS.items():
        bundle = arguments.work / name
        if not bundle.exists():
            command = [sys.executable, "-m", "pronoun_mt", "train", "recovery", arguments.data]
            command += ["-o", bundle, "--max-updates", arguments.updates, "--"]
            subprocess.run(
                [*command, *(x.format(vectors=vectors) for x in options.split())], check=True
            )
        recoverer = Recoverer.load(bundle)
        scores[name] = [data.score(recoverer.recover(data.raw)) for data in arguments.sets]

    headers = (f"{data.name} {measure}" for data in arguments.sets for measure in ("P / R", "F"))
    print(*table("System", *headers), sep="\n")
    for name, results in scores.items():
        cells: list[object] = []
        for weighted in (result.weighted for result in results):
            cells += [f"{weighted.precision.score:.1f} / {weighted.recall.score:.1f}", weighted.f1]
        print(row(name, *cells))
    print("", *table("Pronoun", "Gold", *ABLATIONS), sep="\n")
    for pronoun, counts in scores["NDPR"][0].pronouns.items():
        if counts.gold >= MIN_GOLD:
            print(
                row(pronoun, counts.gold, *(scores[x][0].pronouns[pronoun].f1 for x in ABLATIONS))
            )


if __name__ == "__main__":
    main()
