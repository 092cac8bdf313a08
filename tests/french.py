"""A toy English–French corpus: the pronoun takes the gender of a noun in the line before."""

import random

NOUNS = {
    "house": ("maison", "elle"),
    "car": ("voiture", "elle"),
    "table": ("table", "elle"),
    "book": ("livre", "il"),
    "garden": ("jardin", "il"),
    "boat": ("bateau", "il"),
}
VERBS = {"waits": "attend", "shines": "brille", "moves": "bouge"}


def corpus(count, seed):
    rng, pairs = random.Random(seed), []
    for _ in range(count):
        noun, verb = rng.choice(list(NOUNS)), rng.choice(list(VERBS))
        french, pronoun = NOUNS[noun]
        article = "la" if pronoun == "elle" else "le"
        pairs += [
            (f"I see the {noun}.", f"Je vois {article} {french}."),
            (f"It {verb} here.", f"{pronoun.capitalize()} {VERBS[verb]} ici."),
            rng.choice(
                [
                    ("They sing today.", "Ils chantent aujourd'hui."),
                    ("It is true.", "C'est vrai."),
                    ("I see it here.", "Je le vois ici."),
                ]
            ),
            ("", ""),
        ]
    return pairs


def task_row(classes, removed, source, target, alignment="0-0"):
    return "\t".join([classes, removed, source, target, alignment])


FOUR_SENTENCES = [
    task_row("il", "Il", "It rains .", "REPLACE_0 pleut ."),
    task_row("ce", "C'", "It is true .", "REPLACE_0 est vrai ."),
    task_row("ils", "Ils", "They sing .", "REPLACE_0 chantent ."),
    task_row("ils OTHER", "Ils le", "They see it .", "REPLACE_0 REPLACE_2 voient ."),
]
