"""The public functions, and `Translator`. Scores come as the records that `--json` prints."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pronoun_mt.cast.cast import read_cast
from pronoun_mt.errors import InputError
from pronoun_mt.metrics import files, recovery, reports
from pronoun_mt.prediction.classes import CLASSES
from pronoun_mt.prediction.task_files import read_sentences
from pronoun_mt.running.engine import Engine, Models
from pronoun_mt.text.segment import Segment, as_segments
from pronoun_mt.text.tagged import parse_tagged
from pronoun_mt.translation.backends.command import TIMEOUT


class Translator:
    """Recovers dropped pronouns, then translates Chinese to English. Make one with `load`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def load(
        cls,
        translator: str | Path | None = None,
        *,
        recover: bool = True,
        model: str | Path | None = None,
        threshold: float | None = None,
        cast: str | Path | None = None,
        device: str = "auto",
        timeout: float = TIMEOUT,
    ) -> "Translator":
        """The arguments are those of `pronoun-mt translate`.

        With `recover=False`, a `Segment` is translated with exactly the pronouns that it has.
        """
        people = read_cast(Path(cast)) if cast else None
        return cls(
            Engine(Models(recover, True, model, threshold, translator, timeout, device, people))
        )

    def translate(
        self, lines: Iterable[str | Segment], speakers: Iterable[str | None] | None = None
    ) -> list[str]:
        """One line of English per line. A blank or `[doc]` line ends a document."""
        return list(self.stream(as_segments(lines, speakers)))

    def stream(self, lines: Iterable[str | Segment]) -> Iterator[str]:
        """Like `translate`, but it reads only about one batch ahead of what it yields."""
        segments = (Segment(line) if isinstance(line, str) else line for line in lines)
        return (result.english for result in self._engine.stream(segments))


def predict(
    file: str | Path,
    *,
    doc_ids: str | Path | None = None,
    model: str | Path | None = None,
    prior_weight: float | None = None,
    device: str = "auto",
) -> list[list[str]]:
    """The French class of each slot, for each line of a WMT16 task file."""
    from pronoun_mt.prediction.predictor import Predictor

    sentences = list(read_sentences(Path(file), Path(doc_ids) if doc_ids else None))
    return Predictor(model, device).predict(sentences, prior_weight)


def score_recovery(
    gold: Iterable[str | Segment], output: Iterable[str | Segment]
) -> dict[str, Any]:
    """Each line is a `Segment`, or tagged text such as `<我>不知道`."""
    return recovery.score_recovery(
        files.recovery_pairs(Path("gold"), _labelled(gold), Path("output"), _labelled(output))
    ).to_json()


def score_translation(
    references: Iterable[str],
    outputs: Iterable[str],
    *,
    source: Iterable[str | Segment] | None = None,
    baseline: Iterable[str] | None = None,
) -> dict[str, Any]:
    """BLEU and chrF of detokenised English.

    The tagged Chinese `source` adds pronoun scores, and another system's `baseline` a paired test.
    """
    from pronoun_mt.metrics.translation_files import Lines, score_files

    def english(name: str, lines: Iterable[str]) -> Lines[str]:
        return Lines(Path(name), [line.text for line in as_segments(lines)])

    scores = score_files(
        english("references", references),
        english("outputs", outputs),
        None if source is None else Lines(Path("source"), _labelled(source)),
        None if baseline is None else english("baseline", baseline),
    )
    return reports.translation_record(scores)


def score_prediction(
    gold: str | Path, output: Iterable[Iterable[str]], *, language_pair: str = "en-fr"
) -> dict[str, Any]:
    """`gold` is a labelled task file, and `output` is as `predict` returns it."""
    if language_pair not in CLASSES:
        raise InputError(f"the language pair must be one of {', '.join(CLASSES)}")
    answers = [line if isinstance(line, str) else " ".join(line) for line in output]
    slots = files.prediction_pairs(Path(gold), Path("output"), answers, language_pair)
    return reports.prediction_record(*reports.score_slots(slots, language_pair))


def _labelled(lines: Iterable[str | Segment]) -> list[Segment]:
    return [line if line.pronouns else parse_tagged(line.text) for line in as_segments(lines)]
