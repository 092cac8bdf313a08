"""Closed classes of French words, which the rules of agreement name."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SUBJECTS = _set("je j' tu il elle on nous vous ils elles ce")
CLITICS = _set("ne n' me m' te t' se s' nous vous le la les l' lui leur y en")
SENTENCE_ENDS = _set(". ? ! ; : … ...")
CONJUNCTIONS = _set("et ou mais ni puis ,")
PREPOSITIONS = _set(
    "à de d' avec pour sans sur sous dans chez contre entre vers envers par parmi en devant "
    "derrière après avant selon malgré"
)
ADVERBS = _set(
    "ne n' pas plus jamais très trop si assez bien mal déjà encore toujours aussi donc alors peu "
    "moins presque plutôt souvent même juste enfin parfois surtout peut-être vite là ici tant "
    "beaucoup bientôt maintenant aujourd' hui tard tôt loin partout dehors dedans ensuite comment "
    "vraiment tellement complètement seulement également ensemble debout ainsi mieux ok super "
    "point guère pourtant désormais rien tout tous toutes"
)
# Adjectives that serve as adverbs after a verb, and don't agree: "ça sent bon".
ADVERBIAL = _set("bon mauvais cher fort droit faux haut bas clair net dur lourd grand court long")
INTERJECTIONS = _set("bon désolé désolée vrai sûr entendu compris vu exact parfait pardon tant")

HAVE = _set("a ont avait avaient aura auront aurait auraient ait aient eut eurent avoir ayant eu")
# Verbs after which an adjective agrees with the subject. First come those that take a subject.
FINITE_LINKS = _set(
    "est sont était étaient sera seront serait seraient soit soient fut furent fût semble semblent "
    "semblait semblaient paraît parait paraissent paraissait paraissaient reste restent restait "
    "restaient restera resteront resterait devient deviennent devenait devenaient deviendra "
    "deviendront devint devinrent devienne demeure demeurent"
)
INFINITIVE_LINKS = _set("être étant rester devenir sembler paraître demeurer")
PARTICIPLE_LINKS = _set("été semblé paru") | {
    stem + ending
    for stem in "resté devenu redevenu demeuré laissé trouvé retrouvé jugé déclaré né tombé".split()
    for ending in ("", "e", "s", "es")
}
LINKS = FINITE_LINKS | INFINITIVE_LINKS | PARTICIPLE_LINKS
REFLEXIVE_LINKS = _set(
    "sent sentent sentait sentaient sentir croit croient croyait croyaient montre montrent "
    "révèle révèlent avère avèrent retrouve retrouvent"
)
# After "se", these participles never agree: "se" is their indirect object, or another verb's.
INVARIABLE_AFTER_SE = _set(
    "parlé plu déplu complu succédé souri ri nui menti suffi ressemblé téléphoné demandé dit "
    "permis promis juré imaginé fait laissé"
)
IMPERSONAL = _set(
    "faut fallait faudra faudrait faille fallu agit agissait agira agirait suffit suffisait "
    "suffira suffirait pleut pleuvait pleuvra pleuve pleuvoir neige neigeait neigé neiger"
)

# Words that repeat the subject, as masculine and feminine. Only the first two can change alone.
SELVES = (("lui-même", "elle-même"), ("eux-mêmes", "elles-mêmes"))
ALL = ("tous", "toutes")
ECHOES = (_set("eux chacun celui ceux aucun uns"), _set("chacune celle celles aucune unes toute"))
