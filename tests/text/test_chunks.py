from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt import Segment
from pronoun_mt.text.chunks import Context, cut_chunks

small = st.integers(0, 6)


def numbered(start, stop):
    return [Segment(str(number)) for number in range(start, stop)]


@given(st.integers(0, 250), st.sampled_from([0, 1, 5, 120]), small, st.integers(1, 130), small)
def test_chunks_cover_the_text_each_with_its_context(count, after, before, size, around):
    whole = numbered(0, count + 2 * around)
    text = whole[around : around + count]
    chunks = cut_chunks(text, Context(before, after), size, whole[:around], whole[around + count :])
    start = around
    for chunk in chunks:
        end = start + len(chunk.lines)
        assert chunk.lines == whole[start:end] and 0 < len(chunk.lines) <= size
        assert chunk.before == whole[max(start - before, 0) : start]
        assert chunk.after == whole[end : end + after]
        start = end
    assert start == around + count


def test_a_chunk_is_cut_into_documents():
    lines = list(map(Segment, ["甲", "", "乙", "丙", "丁", "[doc]", "戊", "己", "", "庚"]))
    (chunk,) = cut_chunks(lines[3:7], Context(9, 9), before=lines[:3], after=lines[7:])
    assert [
        (first, *("".join(line.text for line in part) for part in document[:3]))
        for first, document in chunk.documents()
    ] == [(0, "乙", "丙丁", ""), (3, "", "戊", "己")]
