import tracemalloc
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from pronoun_mt.documents.blocks import Block
from pronoun_mt.documents.spoken import Spoken
from pronoun_mt.running import backlog


def block(number, is_spoken):
    return Block(f"{number:0100}", [Spoken.of("好", 0, 1)] * is_spoken)


@given(st.lists(st.booleans(), max_size=40), st.integers(0, 5))
def test_blocks_keep_their_order_however_far_the_reader_is_ahead(spoken, lead):
    blocks = [block(*row) for row in enumerate(spoken)]
    with mock.patch.object(backlog, "_IN_MEMORY", 2):
        waiting, read, written = backlog.Backlog(blocks), [], []
        ahead = waiting.ahead()
        for item in waiting.behind():
            read += (x for _, x in zip(range(lead), ahead, strict=False))
            written.append(item)
    assert written == blocks and [*read, *ahead] == [x for x in blocks if x.spoken]


def test_silent_rows_do_not_wait_in_memory():
    def peak(count):
        tracemalloc.start()
        waiting = backlog.Backlog(block(n, n in (0, count - 1)) for n in range(count))
        assert len(list(waiting.ahead())) == 2 and sum(1 for _ in waiting.behind()) == count
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(12_000) < 1.2 * peak(3_000)
