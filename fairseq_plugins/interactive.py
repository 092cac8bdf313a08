"""Recovery for `fairseq-interactive`, which hands a task one buffer of lines at a time."""

from collections import deque
from collections.abc import Sequence

import sentencepiece

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.formats.text import looks_segmented, read_segmented, read_text
from pronoun_mt.documents.reading import Line
from pronoun_mt.recovery.recoverer import Recoverer
from pronoun_mt.text.segment import Segment
from pronoun_mt.translation.source import source_text, with_doubts

_LINES_TO_JUDGE = 100


class BufferedRecovery:
    """Earlier buffers serve as context. Later ones can't, as they may not be typed yet."""

    def __init__(self, recoverer: Recoverer) -> None:
        self._recoverer = recoverer
        self._history: deque[str] = deque(maxlen=max(_LINES_TO_JUDGE, recoverer.context.before))

    def recover(self, lines: Sequence[str], segmented: bool | None) -> list[tuple[Block, Segment]]:
        """If `segmented` is None, the lines seen so far decide."""
        before = list(deque(self._history, maxlen=self._recoverer.context.before))
        self._history.extend(lines)
        if segmented is None:
            segmented = looks_segmented(self._history)
        read = read_segmented if segmented else read_text
        blocks = list(read(Line(text, "") for text in [*before, *lines]))
        results = self._recoverer.stream(block.spoken[0].segment for block in blocks)
        return list(zip(blocks, results, strict=True))[len(before) :]


class OwnPieces:
    """In fairseq's place for a `--bpe`, where the model was trained on our prepared data."""

    def __init__(self, source_model: bytes, reads_doubt: bool) -> None:
        self._reads_doubt = reads_doubt
        self._source = sentencepiece.SentencePieceProcessor(model_proto=source_model)

    def encode_segment(self, segment: Segment) -> str:
        pieces = self._source.encode(source_text(segment), out_type=str)
        return " ".join(with_doubts(pieces, segment) if self._reads_doubt else pieces)

    def encode(self, text: str) -> str:
        return self.encode_segment(Segment(text))

    def decode(self, pieces: str) -> str:
        return pieces.replace(" ", "").replace("▁", " ").strip()
