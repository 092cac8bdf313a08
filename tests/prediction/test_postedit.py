"""`postedit`, with a fixed opinion on gender, so that its rules alone decide."""

import json
import math
import subprocess

import numpy as np
import pytest
from helpers import needs, output_of, refusal, write
from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt.prediction.classes import FRENCH
from pronoun_mt.prediction.postediting import Posteditor, antecedents
from pronoun_mt.prediction.postediting import editor as editor_module
from pronoun_mt.prediction.postediting.lines import read_lines
from pronoun_mt.prediction.predictor import Predictor

pytestmark = needs("spacy", "fr_core_news_md")
OPINION = {}


def fixed_scores(self, sentences, style, prior_weight=None):
    certainty = OPINION["certainty"]
    row = [certainty if c == OPINION["wanted"] else (1 - certainty) / 7 for c in FRENCH]
    return np.log(np.tile(row, (sum(len(s.slots) for s in sentences), 1)))


def fixed_log_odds(choice, weights):
    sign = 1 if OPINION["wanted"].startswith("elle") else -1
    return sign * math.log(OPINION["certainty"] / (1 - OPINION["certainty"]))


@pytest.fixture(scope="module")
def editor():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Predictor, "scores", fixed_scores)
        patch.setattr(antecedents, "feminine_log_odds", fixed_log_odds)
        yield Posteditor(Predictor(device="cpu"))


@pytest.fixture(autouse=True)
def sure_of_elle(editor):
    OPINION.update(wanted="elle", certainty=0.99)


def edit(editor, english, french, wanted, certainty=0.99):
    OPINION.update(wanted=wanted, certainty=certainty)
    (result,) = editor.postedit([(english, french)])
    return result


def rows(table):
    return [tuple(line.strip().split(" | ")) for line in table.strip().splitlines()]


REPAIRS = """
IT IS CLOSED. | IL EST FERMÉ. | elle | ELLE EST FERMÉE.
If it works. | S’il marche. | elle | Si elle marche.
If they work. | Si elles marchent. | ils | S'ils marchent.
I know that it works. | Je sais qu'il marche. | elle | Je sais qu'elle marche.
Does it have an office? | A-t-il un bureau ? | elle | A-t-elle un bureau ?
Is it not too small? | N'est-il pas trop petit ? | elle | N'est-elle pas trop petite ?
It is very useful. | Il est très utile. | elle | Elle est très utile.
It is also very slow. | Il est aussi très lent. | elle | Elle est aussi très lente.
It is a bit old. | Il est un peu vieux. | elle | Elle est un peu vieille.
It is beautiful. | Elle est belle. | il | Il est beau.
It is beautiful. | Il est belle. | elle | Elle est belle.
It is surprised. | Elle est surprise. | il | Il est surpris.
It is in the big garden. | Il est dans le grand jardin. | elle | Elle est dans le grand jardin.
It is useful and new. | Il est utile et nouveau. | elle | Elle est utile et nouvelle.
It was not sold. | Elle n'a pas été vendue. | il | Il n'a pas été vendu.
It must stay open. | Il doit rester ouvert. | elle | Elle doit rester ouverte.
It became noisy. | Il est devenu bruyant. | elle | Elle est devenue bruyante.
It was left open. | Il a été laissé ouvert. | elle | Elle a été laissée ouverte.
It looks new. | Il a l'air neuf. | elle | Elle a l'air neuve.
It smells good. | Il sent bon. | elle | Elle sent bon.
It broke a belt. | Il s'est cassé une courroie. | elle | Elle s'est cassé une courroie.
It stopped. | Il s'est arrêté. | elle | Elle s'est arrêtée.
It makes a big noise. | Il fait un bruit violent. | elle | Elle fait un bruit violent.
It fell, Al is sad. | Il est tombé, Al est déçu. | elle | Elle est tombée, Al est déçu.
Created in 1900, it works. | Créé en 1900, il marche. | elle | Créée en 1900, elle marche.
It works when it can. | Il marche quand il peut. | elle | Elle marche quand elle peut.
They have changed. | Ils ont changé. | elles | Elles ont changé.
They were written. | Ils ont été écrits. | elles | Elles ont été écrites.
They have all left. | Ils sont tous partis. | elles | Elles sont toutes parties.
They work every day. | Ils travaillent tous les jours. | elles | Elles travaillent tous les jours.
Are they all ready? | Sont-ils tous prêts ? | elles | Sont-elles toutes prêtes ?
They talked. | Ils se sont parlé. | elles | Elles se sont parlé.
They did it themselves. | Ils l'ont fait eux-mêmes. | elles | Elles l'ont fait elles-mêmes.
I want to return it. | Je veux le rendre. | elle | Je veux la rendre.
I find it beautiful. | Je le trouve beau. | elle | Je la trouve belle.
Take it! | Prends-la ! | il | Prends-le !
He talks with them. | Il parle avec eux. | elles | Il parle avec elles.
I talk with them. | Je parle avec elles. | ils | Je parle avec eux.
I am proud of it. | Je suis fier d'elle. | il | Je suis fier de lui.
"""


@pytest.mark.parametrize(("english", "french", "wanted", "expected"), rows(REPAIRS))
def test_the_whole_clause_is_repaired(editor, english, french, wanted, expected):
    assert edit(editor, english, french, wanted).edited == expected


@pytest.mark.parametrize(
    ("english", "french", "wanted", "reason"),
    rows("""
    They are the best. | Ils sont les meilleurs. | elles | "meilleurs" may agree
    It is blurry. | Il est flouzé. | elle | "flouzé" agrees
    They each work. | Ils travaillent chacun de leur côté. | elles | "chacun" may agree
    They came late, tired. | Ils sont venus en retard, fatigués. | elles | "fatigués" may agree
    What they think is equal. | Ce qu'elles croient m'est égales. | ils | "égales" may agree
    It works when possible. | Il marche quand il peut. | elle | another "il"
    It is big. | C'est grand. | elle | words around it
    """),
)
def test_what_cannot_be_inflected_surely_is_only_suggested(editor, english, french, wanted, reason):
    result = edit(editor, english, french, wanted)
    assert result.edited == french
    assert reason in result.suggestions[0].reason


def test_accents_that_are_saved_apart_from_their_letters(editor):
    result = edit(editor, "It was closed.", "Il a e\u0301te\u0301 ferme\u0301.", "elle")
    assert result.edited == "Elle a e\u0301te\u0301 fermée."


def test_files_in_the_wrong_order_get_a_warning(tmp_path, caplog):
    english, french = write(tmp_path / "en", ["It is the end."]), write(tmp_path / "fr", ["Fin."])
    output_of(tmp_path, "postedit", english, french)
    assert "give that first" not in caplog.text
    output_of(tmp_path, "postedit", french, english)
    assert "give that first" in caplog.text


def test_doubt_is_only_suggested(editor):
    result = edit(editor, "It works.", "Il marche.", "elle", certainty=0.7)
    assert (result.edits, result.suggestions[0].reason) == ([], "not confident enough")


def test_after_a_repair_the_same_mistake_needs_less_proof(editor, monkeypatch):
    odds = iter([6, 1, 1])
    monkeypatch.setattr(antecedents, "feminine_log_odds", lambda *_: next(odds))
    take = "I take it.", "Je le prends."
    results = editor.postedit([("It works.", "Il marche."), take, ("", ""), take])
    assert [x.edited for x in results] == ["Elle marche.", "Je la prends.", "", "Je le prends."]


@pytest.mark.parametrize("wanted", ["elle", "cela"])
@pytest.mark.parametrize(
    ("english", "french"),
    rows("""
    It was raining. | Il pleuvait.
    It takes time. | Il faut du temps.
    He works. | Il marche.
    I see him. | Je le vois.
    The book has it all. | Le livre a tout.
    """),
)
def test_nothing_is_said_of_other_words(editor, english, french, wanted):
    result = edit(editor, english, french, wanted)
    assert (result.edits, result.suggestions) == ([], [])


def test_a_list_is_feminine_only_if_all_of_it_is(editor):
    def genders(french):
        (line,) = read_lines([("They left.", french)], editor.table, parsed=True)
        return [x.feminine for x in antecedents.mentions_in(line, editor.inflections) if x.plural]

    assert max(genders("Les filles et les garçons dorment.")) < 0.5
    assert set(genders("Mes sœurs et leurs amies dorment.")) == {1}


def test_without_the_parser_only_a_lone_subject_changes(editor, monkeypatch, tmp_path):
    monkeypatch.setattr(editor_module, "has_parser", lambda: False)
    plain = Posteditor(editor.predictor)
    assert edit(plain, "It works.", "Il marche.", "elle").edited == "Elle marche."
    result = edit(plain, "It is big.", "Il est grand.", "elle")
    assert not result.edits and result.suggestions[0].reason == '"grand" agrees with it'


WORDS = "il Il ils s'il marche est est-il lent c' le eux , et REPLACE_9 İ 😀 . \u00a0 \u2028".split(
    " "
)


@given(st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join))
def test_everything_but_the_edits_stays_as_it_was(editor, french):
    result = edit(editor, "If it works, take it.", french, "elle")
    text = result.edited
    for change in result.edits:
        assert text[change.offset :].startswith(change.new)
        assert change.old.lower() in ("il", "s'il", "le", "lent")
        text = text[: change.offset] + change.old + text[change.offset + len(change.new) :]
    assert text == french


def postedit(folder, english, french, *options, suffix=".txt", encoding="utf-8"):
    paths = folder / f"en{suffix}", folder / f"fr{suffix}"
    for path, text in zip(paths, (english, french), strict=True):
        path.write_bytes(text.encode(encoding))
    return output_of(folder, "postedit", *paths, *options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_lines_keep_their_endings_and_never_pass_for_a_table(tmp_path, encoding):
    english = "Name, text\nIt has four doors.\n\nHello."
    french = "Nom, texte déjà écrit\r\n  {}\u00a0a quatre portes.\t\r\n\r\nBonjour.\r\n\r\n"
    arguments = tmp_path, english, french.format("Il")
    assert postedit(*arguments, encoding=encoding) == french.format("Elle")
    records = postedit(*arguments, "--output-format", "jsonl", encoding=encoding).splitlines()
    (change,) = json.loads(records[1])["edits"]
    assert (len(records), change["offset"], change["old"], change["new"]) == (5, 2, "Il", "Elle")


def srt(*cues):
    return "".join(
        f"{n}\n00:00:{start:02},000 --> 00:00:{end:02},000\n{text}\n\n"
        for n, (start, end, text) in enumerate(cues, 1)
    )


@pytest.mark.parametrize("suffix", [".srt", ".txt"])
def test_subtitles_are_paired_by_time_and_keep_their_markup(tmp_path, suffix):
    english = srt((0, 1, "[door]"), (1, 2, "Look."), (3, 7, "It is very slow."))

    def french(pronoun, adjective):
        return srt(
            (1, 2, "Regarde."), (3, 5, f"<i>{pronoun}</i>\nest"), (5, 7, f"très {adjective}.")
        )

    output = postedit(tmp_path, english, french("Il", "lent"), suffix=suffix)
    assert output == french("Elle", "lente")


def test_a_repair_that_markup_cuts_is_not_half_made(tmp_path):
    english, french = srt((1, 2, "If it is slow.")), srt((1, 2, "S'<i>il</i> est lent."))
    assert postedit(tmp_path, english, french, suffix=".srt") == french


def test_tables(tmp_path):
    table = 'Id;English;{}\n1;"It is slow; sorry.";"{}; pardon."\n2;;\n'
    path = tmp_path / "both.csv"
    for name, options in (("French", []), ("MT", ["--french-column", "mt"])):
        path.write_text(table.format(name, "Il est lent"), "utf-8")
        output = output_of(tmp_path, "postedit", path, path, *options)
        assert output == table.format(name, "Elle est lente")
    assert "--french-column" in refusal("postedit", path, path)
    rows = '{"text": "It is slow."}\n', '{"text": "Il est ferm\\u00e9.", "n": 1}\n'
    output = json.loads(postedit(tmp_path, *rows, suffix=".jsonl"))
    assert output == {"text": "Elle est fermée.", "n": 1}


def test_the_diff_applies(tmp_path):
    texts = tmp_path, "It works.\nYes.\nIt is slow.", "Il marche.\nOui.\nIl est lent."
    diff, edited = postedit(*texts, "--output-format", "diff"), postedit(*texts)
    assert "-Il marche.\n+Elle marche.\n" in diff and "Oui" not in diff
    subprocess.run(["patch", tmp_path / "fr.txt"], input=diff.encode(), check=True)
    assert (tmp_path / "fr.txt").read_text("utf-8") == edited
    assert postedit(tmp_path, "Yes.", "Oui.", "--output-format", "diff") == ""


def test_bad_input(tmp_path):
    english = write(tmp_path / "en", ["It works.", "Yes."])
    french = write(tmp_path / "fr", ["Oui."])
    assert "fr, line 2: the files differ" in refusal("postedit", english, french)
    long = write(tmp_path / "long", ["it " * 2000])
    assert "line 1: over 1000 tokens" in refusal("postedit", long, french, "-o", tmp_path / "out")
    early = write(tmp_path / "a.srt", [srt((1, 2, "It works."))])
    late = write(tmp_path / "b.srt", [srt((8, 9, "Il marche."))])
    assert "times of" in refusal("postedit", early, late)
    assert "can't be paired" in refusal("postedit", english, late)
