"""Readers for ParCorFull, GUM, QA-It and our own JSONL."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pronoun_mt.documents.reading import WESTERN, read_texts
from pronoun_mt.errors import InputError
from pronoun_mt.it_function.archives import parse_xml, read_files
from pronoun_mt.it_function.labels import ANAPHORIC, EVENT, PLEONASTIC, read_it_lines
from pronoun_mt.it_function.parsing import pipeline
from pronoun_mt.text.segment import ends_document

_QA_CLASSES = {"1": PLEONASTIC, "2": ANAPHORIC, "3": EVENT, "4": None}
_BRACKETS = re.compile(r"\((\d+)[^()]*(\))?|(\d+)\)")


@dataclass
class Document:
    id: str
    sentences: list[list[str]] = field(default_factory=list)
    labels: dict[tuple[int, int], str] = field(default_factory=dict)  # by sentence and token


def read_corpus(path: Path) -> list[Document]:
    suffix = path.suffix.lower()
    if suffix in (".jsonl", ".tsv"):
        documents = list(_jsonl(path) if suffix == ".jsonl" else _qa_it(path))
    else:
        files, documents = read_files(path), []
        for name, content in files.items():
            try:
                if name.endswith("_words.xml"):
                    documents.append(_parcorfull(name.removesuffix("_words.xml"), files))
                elif name.endswith(".conllu"):
                    documents.append(
                        _gum(name.removesuffix(".conllu"), content.decode("utf-8-sig"))
                    )
            except (LookupError, ValueError) as error:
                raise InputError(f"{path}: {name} is malformed or incomplete: {error!r}") from error
    if not any(document.labels for document in documents):
        raise InputError(
            f"{path} has no labelled \"it\". Give ParCorFull, GUM's CoNLL-U, QA-It's .tsv, "
            "or a .jsonl file like label-it's"
        )
    return documents


def _parcorfull(stem: str, files: Mapping[str, bytes]) -> Document:
    words, sentences, markables = (
        parse_xml(name, files[name])
        for name in (f"{stem}_{part}.xml" for part in ("words", "sentence_level", "coref_level"))
    )
    text = {word.attrib["id"]: (word.text or "").strip() or "_" for word in words}
    # A talk's file is named for its number in the pronoun task, and a news text's isn't.
    document = Document(stem.partition("_")[2] or f"news-{stem}")
    places: dict[str, tuple[int, int]] = {}
    for sentence in sentences:
        numbers = [int(number) for number in re.findall(r"\d+", sentence.attrib["span"])]
        ids = [name for n in range(numbers[0], numbers[-1] + 1) if (name := f"word_{n}") in text]
        places |= {name: (len(document.sentences), index) for index, name in enumerate(ids)}
        document.sentences.append([text[name] for name in ids])
    for markable in markables:
        word, *others = set(markable.attrib["span"].split(".."))
        label = {"event": EVENT, "entity": ANAPHORIC}.get(markable.get("antetype", ""))
        label = PLEONASTIC if markable.get("type") == "pleonastic" else label
        if label and not others and word in places and text[word].lower() == "it":
            document.labels[places[word]] = label
    return document


def _gum(name: str, content: str) -> Document:
    """GUM marks no events, so "it" counts as one where its chain includes a clause."""
    document = Document(name)
    heads: dict[str, set[str]] = defaultdict(set)  # each chain's mentions, by their heads' tags
    chains = {}
    for block in re.split(r"\n\s*\n", content):
        rows = [line.split("\t") for line in block.splitlines()]
        rows = [row for row in rows if row[0].isdecimal()]
        opened: dict[str, list[int]] = defaultdict(list)
        for index, row in enumerate(rows):
            place, is_it = (len(document.sentences), index), row[1].lower() == "it"
            if is_it and row[7].startswith("expl"):
                document.labels[place] = PLEONASTIC
            entities = next((f[7:] for f in row[9].split("|") if f.startswith("Entity=")), "")
            for opens, at_once, closes in _BRACKETS.findall(entities):
                if opens:
                    opened[opens].append(index)
                if (at_once or closes) and opened[chain := opens or closes]:
                    start = opened[chain].pop()
                    span = rows[start : index + 1]
                    head = next(r for r in span if not start < int(r[6]) <= index + 1)
                    has_subject = any(r[6] == head[0] and "subj" in r[7] for r in span)
                    heads[chain].add("VERB" if has_subject else head[3])
                    if is_it and start == index:
                        chains[place] = chain
        if rows:
            document.sentences.append([row[1] for row in rows])
    for place, chain in chains.items():
        if "VERB" in heads[chain]:
            document.labels.setdefault(place, EVENT)
        elif heads[chain] & {"NOUN", "PROPN"}:
            document.labels.setdefault(place, ANAPHORIC)
    return document


def _qa_it(path: Path) -> Iterator[Document]:
    for number, line in enumerate(read_texts(path, WESTERN), 1):
        if not line.strip():
            continue
        text, codes = ["", *line.rstrip().split("\t")][-2:]
        classes = re.findall(r"\w+", codes)
        if len(classes) != text.lower().count("[[it]]") or set(classes) - set(_QA_CLASSES):
            raise InputError(f"{path}, line {number}: each [[it]] needs a class from 1 to 4")
        document, labels = Document(f"{path.stem}-{number}", [[]]), iter(classes)
        for token in text.split():
            sentence = document.sentences[-1]
            if "[[it]]" in token.lower():
                token = token[token.index("[[") + 2 :][:2]
                if label := _QA_CLASSES[next(labels)]:
                    document.labels[len(document.sentences) - 1, len(sentence)] = label
            if token != ">>>>>":  # between the question and its answer
                sentence.append(token)
            if token in (".", "?", "!", ">>>>>") and sentence:
                document.sentences.append([])
        yield document


def _jsonl(path: Path) -> Iterator[Document]:
    runs = itertools.groupby(read_it_lines(path), lambda line: ends_document(line.text))
    for number, lines in enumerate((list(run) for blank, run in runs if not blank), 1):
        document = Document(f"{path.stem}-{number}")
        for index, line in enumerate(lines):
            tokens = [token for token in pipeline().make_doc(line.text) if not token.is_space]
            document.sentences.append([token.text for token in tokens])
            labels = {pronoun.offset: pronoun.label for pronoun in line.pronouns}
            for position, token in enumerate(tokens):
                if token.idx in labels and token.lower_ == "it":
                    document.labels[index, position] = labels[token.idx]
        yield document
