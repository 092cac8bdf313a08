"""Whether VerbNet wants a verb's subject to be concrete or abstract."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from pronoun_mt.errors import InputError
from pronoun_mt.it_function.archives import parse_xml, read_files

_ABSTRACT = frozenset("abstract communication eventive idea question sound state time".split())


def read_verbnet(path: Path) -> dict[str, str]:
    """Each verb's commonest kind of subject, over its frames. A verb with none is left out."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for name, content in read_files(path).items():
        if name.endswith(".xml"):
            for verb, kind in _subjects(parse_xml(name, content), {}, []):
                votes[verb][kind] += 1
    if not votes:
        raise InputError(f"{path} holds no VerbNet classes")
    return {verb: kinds.most_common(1)[0][0] for verb, kinds in votes.items()}


def _subjects(
    element: Element, restrictions: dict[str, list[str]], subjects: list[str]
) -> Iterator[tuple[str, str]]:
    """A subclass inherits its parent's roles and frames."""
    restrictions = restrictions | {
        role.get("type", ""): [r.get("type", "") for r in role.iterfind(".//SELRESTR[@Value='+']")]
        for role in element.iterfind("THEMROLES/THEMROLE")
    }
    frames = element.iterfind("FRAMES/FRAME/SYNTAX")
    subjects = subjects + [frame[0].get("value", "") for frame in frames if len(frame)]
    for member in element.iterfind("MEMBERS/MEMBER"):
        for role in subjects:
            for restriction in restrictions.get(role, []):
                yield member.get("name", ""), "abstract" if restriction in _ABSTRACT else "concrete"
    for subclass in element.iterfind("SUBCLASSES/VNSUBCLASS"):
        yield from _subjects(subclass, restrictions, subjects)
