"""Setting English in lines, with markup between its words."""

import itertools
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence

WIDTH = 42  # the usual limit in subtitling guides
_ENDS_A_WORD = ("</", "<rt", "<rp")


def wrap(
    text: str,
    markup: Sequence[tuple[float, str]],
    escape: Callable[[str], str],
    line_break: str,
    indent: int = 0,
) -> str:
    """Lines of even length. Each tag goes between words, at the same share of the way through."""
    lines = [line.split() for line in _even_lines(" ".join(text.split()), WIDTH - indent)]
    words = [word for line in lines for word in line]
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = defaultdict(str)
    # Word n has two places for tags: 2n before it, and 2n + 1 after it.
    place = 0
    for share, tag in markup:
        word = round(share * len(words))
        after_previous, before_next = 2 * max(word - 1, 0) + 1, 2 * min(word, len(words) - 1)
        wanted = after_previous if tag.lower().startswith(_ENDS_A_WORD) else before_next
        place = max(place, wanted)  # tags keep their order
        place |= tag.startswith("</")  # and a pair holds at least a word
        (after if place % 2 else before)[place // 2] += tag
    written = (before[index] + escape(word) + after[index] for index, word in enumerate(words))
    return line_break.join(" ".join(itertools.islice(written, len(line))) for line in lines)


def _even_lines(text: str, width: int) -> list[str]:
    def at(limit: int) -> list[str]:
        return textwrap.wrap(text, limit, break_long_words=False, break_on_hyphens=False)

    count = len(at(width))
    widths = range(min(len(text) // count, width), width + 1)
    return next(lines for limit in widths if len(lines := at(max(limit, 1))) <= count)
