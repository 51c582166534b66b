import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.algorithms import arrays
from explorer.algorithms.strings import on_one_line, slices, strings

LENGTHS = st.lists(st.integers(0, 6), max_size=12)


@given(LENGTHS, st.integers(1, 9))
def test_segments_agree_with_lists(lengths, size):
    bounds = arrays.bounds_of(np.array(lengths, int))
    owners = [number for number, length in enumerate(lengths) for _ in range(length)]
    shards = arrays.even_shards(len(owners), size)
    assert [n for s in shards for n in arrays.segment_numbers(bounds, s.start, s.stop)] == owners
    assert arrays.segment_sums(np.ones(len(owners), bool), bounds).tolist() == lengths
    covered = [n for s in arrays.segment_shards(bounds, size) for n in range(s.start, s.stop)]
    assert covered == list(range(len(lengths)))


@pytest.mark.parametrize("highest", [3, 2**20, 2**40])
def test_order_by_agrees_with_lexsort(highest):
    random = np.random.default_rng(1)
    keys = [random.choice(random.integers(0, highest, 4), 500) for _ in range(5)]
    assert arrays.order_by(keys).tolist() == np.lexsort(keys[::-1]).tolist()


@given(st.lists(st.integers(0, 5)))
def test_descending_order_is_stable(counts):
    expected = sorted(range(len(counts)), key=lambda place: -counts[place])
    assert arrays.descending_order(np.array(counts, int)).tolist() == expected


@given(st.lists(st.tuples(st.integers(0, 10), st.integers(0, 10)).map(sorted)))
def test_slices_may_overlap_and_run_backwards(ranges):
    starts, ends = np.array(ranges, int).reshape(-1, 2).T
    found = slices(np.frombuffer(b"0123456789", np.uint8), starts, ends)
    assert found.to_pylist() == ["0123456789"[a:b] for a, b in ranges]


def test_a_slice_outside_the_text_is_refused():
    with pytest.raises(IndexError):
        slices(np.zeros(4, np.uint8), np.array([2]), np.array([5]))


@given(st.lists(st.text("aé \n\t\r")))
def test_on_one_line(texts):
    assert on_one_line(strings(texts)).to_pylist() == [re.sub(r"\s+", " ", t) for t in texts]


@given(st.lists(st.tuples(st.sampled_from([0, 0, 3]), st.sampled_from([0, 2, 4000])), max_size=8))
def test_short_and_long_ranges_are_gathered_alike(gaps_and_lengths):
    edges = np.cumsum(gaps_and_lengths, dtype=np.int64)
    starts, ends, values = edges[::2], edges[1::2], np.arange(40_000, dtype=np.int32) * 3
    expected = [3 * at for start, end in zip(starts, ends, strict=True) for at in range(start, end)]
    assert arrays.gather(values, starts, ends).tolist() == expected


def test_segments_with_any_agrees_with_a_loop():
    random = np.random.default_rng(0)
    bounds = arrays.bounds_of(random.choice([0, 1, 9, 90_000], 60))
    values = (random.random(bounds[-1]) < random.choice([0.3, 1e-5], bounds[-1])).astype(np.int32)
    values[: bounds[20]] = 0
    expected = [values[low:high].any() for low, high in pairwise(bounds)]
    assert arrays.segments_with_any(values, bounds).tolist() == expected
    assert arrays.segments_with_any(values[:0], np.zeros(1, int)).tolist() == []


@pytest.mark.parametrize("lengths", [[1, 5], [0, 1, 5], [300, 9000]])
@pytest.mark.parametrize("count", [0, 1, 7, 3000])
def test_sorted_positions_are_placed_as_any_are(lengths, count):
    random = np.random.default_rng(count)
    bounds = arrays.bounds_of(random.choice(lengths, 200)) + 3
    positions = np.sort(random.integers(-1, bounds[-1] + 5, count))
    expected = arrays.segment_of(bounds, positions)
    assert arrays.segment_of_sorted(bounds, positions).tolist() == expected.tolist()


HASHES = st.lists(st.integers(2**64 - 6, 2**64 - 1) | st.integers(0, 3), max_size=8)


@pytest.mark.parametrize("kind", [np.asarray, pa.array])
@given(HASHES, HASHES)
def test_is_in_agrees_with_lists(kind, values, others):
    found = arrays.is_in(kind(np.array(values, np.uint64)), kind(np.array(others, np.uint64)))
    assert found.tolist() == [value in others for value in values]
