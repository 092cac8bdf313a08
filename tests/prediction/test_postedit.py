import json

import numpy as np
import pytest
from helpers import output_of, refusal, write
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt.prediction.classes import FRENCH
from pronoun_mt.prediction.postediting import Posteditor
from pronoun_mt.prediction.predictor import Predictor


class Insistent(Predictor):
    """The built-in lexicon with a fixed opinion, so that the rules alone decide."""

    wanted, certainty = "elle", 0.99

    def scores(self, sentences, style, prior_weight=None):
        row = [self.certainty if c == self.wanted else (1 - self.certainty) / 7 for c in FRENCH]
        return np.log(np.tile(row, (sum(len(s.slots) for s in sentences), 1)))


@pytest.fixture(scope="module")
def editor():
    return Posteditor(Insistent(device="cpu"))


def edit(editor, english, french, wanted, certainty=0.99):
    editor.predictor.wanted, editor.predictor.certainty = wanted, certainty
    (result,) = editor.postedit([(english, french)])
    return result


@pytest.mark.parametrize(
    ("english", "french", "wanted", "expected"),
    [
        ("It works.", "  Il\u00a0marche !\t", "elle", "  Elle\u00a0marche !\t"),
        ("IT WORKS.", "IL MARCHE.", "elle", "ELLE MARCHE."),
        ("If it works.", "S’il marche.", "elle", "Si elle marche."),
        ("If they work.", "Si elles marchent.", "ils", "S'ils marchent."),
        ("I know that it works.", "Je sais qu'il marche.", "elle", "Je sais qu'elle marche."),
        ("Does it work?", "Marche-t-il ?", "elle", "Marche-t-elle ?"),
        ("It is very useful.", "Il est très utile.", "elle", "Elle est très utile."),
        ("It is in the garden.", "Il est dans le jardin.", "elle", "Elle est dans le jardin."),
        ("It is beautiful.", "Il est belle.", "elle", "Elle est belle."),
        ("They have changed.", "Ils ont changé.", "elles", "Elles ont changé."),
    ],
)
def test_edits(editor, english, french, wanted, expected):
    assert edit(editor, english, french, wanted).edited == expected


@pytest.mark.parametrize(
    ("english", "french", "wanted", "reason"),
    [
        ("It is very big.", "Il est très grand.", "elle", '"grand" agrees'),
        ("It is white.", "Elle est blanche.", "il", '"blanche" agrees'),
        ("It has been sold.", "Elle n'a pas été vendue.", "il", '"vendue" agrees'),
        ("It is useful and new.", "Il est utile et nouveau.", "elle", '"nouveau" agrees'),
        ("Is it ready?", "Est-il prêt ?", "elle", '"prêt" agrees'),
        ("Created in 1900, it works.", "Créé en 1900, il marche.", "elle", '"créé" agrees'),
        ("They all work.", "Ils marchent tous.", "elles", '"tous" may agree'),
        ("It takes time.", "Il faut du temps.", "elle", "impersonal"),
        ("It works when it can.", "Il marche quand il peut.", "elle", 'another "il"'),
        ("It is big.", "C'est grand.", "elle", "words around it"),
    ],
)
def test_an_edit_that_would_break_the_grammar_is_only_suggested(
    editor, english, french, wanted, reason
):
    result = edit(editor, english, french, wanted)
    assert result.edited == french
    assert reason in result.suggestions[0].reason


def test_doubt_is_only_suggested(editor):
    result = edit(editor, "It works.", "Il marche.", "elle", certainty=0.3)
    assert (result.edits, result.suggestions[0].reason) == ([], "not confident enough")


@pytest.mark.parametrize("english", ["He works.", "He sees it."])
def test_a_pronoun_for_a_person_is_left_alone(editor, english):
    assert not edit(editor, english, "Il marche.", "elle").edits


WORDS = [
    "il",
    "Il",
    "ils",
    "s'il",
    "marche",
    "est-il",
    "c'",
    "REPLACE_9",
    "İ",
    "😀",
    ".",
    " ",
    "\u2028",
]


@given(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join))
def test_everything_but_the_edits_stays_as_it_was(editor, french):
    result = edit(editor, "If it works.", french, "elle")
    text = result.edited
    for change in result.edits:
        assert text[change.offset :].startswith(change.new)
        assert change.old.lower() in ("il", "s'il")
        text = text[: change.offset] + change.old + text[change.offset + len(change.new) :]
    assert text == french


def test_the_built_in_model_repairs_from_the_line_before(tmp_path):
    english = write(tmp_path / "en", ["I bought a car.", "It has four doors.", "", "Hello."])
    french = "J'ai acheté une voiture.\r\n{} a quatre portes.\r\n\r\nBonjour."
    for pronoun in ("Il", "Elle"):
        (tmp_path / "fr").write_bytes(french.format(pronoun).encode())
        assert output_of(tmp_path, "postedit", english, tmp_path / "fr") == french.format("Elle")
    (tmp_path / "fr").write_bytes(french.format("Il").encode())
    output = output_of(tmp_path, "postedit", english, tmp_path / "fr", "--output-format", "jsonl")
    (change,) = json.loads(output.splitlines()[1])["edits"]
    assert (change["offset"], change["old"], change["new"]) == (0, "Il", "Elle")


def test_bad_input(tmp_path):
    english, french = (
        write(tmp_path / "en", ["It works.", "Yes."]),
        write(tmp_path / "fr", ["Oui."]),
    )
    assert "fr, line 2: the files differ" in refusal("postedit", english, french)
    long = write(tmp_path / "long", ["it " * 2000])
    assert "line 1: over 1000 tokens" in refusal("postedit", long, french, "-o", tmp_path / "out")
