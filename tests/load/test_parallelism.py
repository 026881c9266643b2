"""The benchmark's account of serial work."""

import pytest

from scripts.benchmarks.parallelism import Sample, seconds_on, serial_share


def test_more_cores_shorten_only_what_has_threads_for_them():
    samples = [Sample(0, 1), Sample(1, 1), Sample(2, 2), Sample(8, 16)]
    assert serial_share(samples) == pytest.approx(0.1)
    assert [seconds_on(cores, samples) for cores in (1, 2, 4, 8, 64)] == [20, 11, 7, 5, 5]
