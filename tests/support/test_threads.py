import threading

import pytest

from gpu_words.support.threads import map_parts, wait_for


def test_results_keep_the_order_of_the_parts():
    assert map_parts(lambda part: wait_for(lambda: -part), range(20), 3) == [-n for n in range(20)]


def test_a_failed_part_does_not_wait_for_a_neighbour_that_is_compiling():
    compiling, released = threading.Event(), threading.Event()

    def compile_slowly():
        compiling.set()
        released.wait(120)
        released.set()

    def work(part):
        if part:
            return wait_for(compile_slowly)
        compiling.wait(120)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        map_parts(work, range(2), 2)
    assert not released.is_set()
    released.set()
