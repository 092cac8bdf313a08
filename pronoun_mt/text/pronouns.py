"""The inventory of dropped pronouns."""

PERSONAL = ("我", "你", "他", "她", "它", "我们", "你们", "他们", "她们", "它们")
POSSESSIVE = tuple(pronoun + "的" for pronoun in PERSONAL)
CONCRETE = PERSONAL + POSSESSIVE

# The NDPR paper's types that have no Chinese word. They are reported, never inserted.
ABSTRACT = ("previous_utterance", "pleonastic", "generic", "event", "existential", "other")
_SIMPLIFIED = str.maketrans("們妳牠", "们你它")


def canonical(label: str) -> str:
    """One spelling for each label: 他們 is 他们, and "Previous Utterance" is previous_utterance."""
    return label.strip().lower().translate(_SIMPLIFIED).replace(" ", "_").replace("-", "_")
