"""A chunk's lines as requests, and the replies back in the lines' places."""

from collections import deque

from pronoun_mt.cast.cast import Cast
from pronoun_mt.text.chunks import Chunk, Context
from pronoun_mt.text.segment import has_chinese
from pronoun_mt.translation.obedience import lost_pronouns
from pronoun_mt.translation.protocol import Reply, Request, TranslationBackend
from pronoun_mt.translation.verification import verify


def translate_chunk(
    chunk: Chunk, backend: TranslationBackend, context: Context, cast: Cast
) -> list[Reply]:
    """One reply for each line. One with no Chinese, `[doc]` included, is copied.

    Whatever the backend, a reply that lost a number, a name or a tagged pronoun gets a warning.
    """
    results = [Reply(line.text) for line in chunk.lines]
    requests, places = [], []
    for first, (before, lines, after, _) in chunk.documents():
        wanted = {place: line for place, line in enumerate(lines, first) if has_chinese(line.text)}
        if segments := list(wanted.values()):
            nearest = list(deque(before, context.before)), after[: context.after]
            requests.append(Request(segments, *nearest, cast.entries_in(segments)))
            places.append(wanted)
    replies = backend.translate(requests) if requests else []
    for wanted, own in zip(places, replies, strict=True):
        for place, reply in zip(wanted, own, strict=True):
            line = chunk.lines[place]
            lost = verify(line.text, reply.english, cast) + lost_pronouns(line, reply.english)
            results[place] = Reply(reply.english, (*reply.warnings, *(x.message for x in lost)))
    return results
