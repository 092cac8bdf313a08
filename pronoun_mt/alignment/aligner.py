"""Word alignment with eflomal."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pronoun_mt.errors import require_extra

Links = dict[int, int]  # target position → source position


class Alignment(NamedTuple):
    sure: Links  # both directions agree
    possible: Links  # either direction has it


def align(
    source: Sequence[Sequence[str]], target: Sequence[Sequence[str]], quick: bool = False
) -> Iterator[Alignment]:
    """Align each pair of token lists. Tokens must hold no white space.

    `quick` does a fifth of the sampling, which is enough for closely related languages.
    eflomal samples and takes no seed, so runs differ a little.
    """
    require_extra("eflomal", "prepare")
    import eflomal

    with tempfile.TemporaryDirectory() as folder:
        forward, reverse = Path(folder, "forward"), Path(folder, "reverse")
        eflomal.Aligner(n_samplers=1 if quick else 2, rel_iterations=0.6 if quick else 1.5).align(
            map(" ".join, source),
            map(" ".join, target),
            links_filename_fwd=str(forward),
            links_filename_rev=str(reverse),
        )
        with forward.open() as forward_lines, reverse.open() as reverse_lines:
            for lines in zip(forward_lines, reverse_lines, strict=True):
                one, other = map(_parse, lines)
                sure = dict(set(one) & set(other))
                yield Alignment(sure, dict(reversed(other)) | dict(one))


def _parse(line: str) -> list[tuple[int, int]]:
    return [(int(j), int(i)) for i, j in (link.split("-") for link in line.split())]
