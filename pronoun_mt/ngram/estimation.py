"""Building an ARPA file: with `lmplz` where it is on the path, and otherwise ourselves."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from pronoun_mt.documents.writing import write_lines
from pronoun_mt.errors import PronounMTError
from pronoun_mt.ngram.kneser_ney import write_arpa


def estimate(sentences: Iterable[Sequence[str]], order: int, path: Path, prune: int = 0) -> None:
    lmplz = shutil.which("lmplz")
    if lmplz is None:
        write_arpa(sentences, order, path, prune)
        return
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text")
        write_lines(text, map(" ".join, sentences))
        # It sorts on disk when it has to, and takes all the memory that it is offered.
        memory = min(2000, 100 + text.stat().st_size // 50_000)
        command = [
            *(lmplz, "--order", str(order), "--text", str(text), "--arpa", str(path)),
            *("-S", f"{memory}M", "-T", folder, "--discount_fallback", "--skip_symbols"),
            *(("--prune", "0", str(prune)) if prune else ()),
        ]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise PronounMTError(f"{lmplz} failed: {result.stderr.strip()[-300:]}")
