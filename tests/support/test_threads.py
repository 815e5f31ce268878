import threading

import pytest

from gpu_words.support.threads import map_parts, wait_for
from tests.conftest import run_python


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


def test_work_goes_on_where_no_thread_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert map_parts(lambda part: wait_for(lambda: -part), range(4), 3) == [0, -1, -2, -3]


def test_a_thread_that_outlives_the_main_thread_can_use_the_library():
    printed = run_python("""
import threading
def late():
    threading.main_thread().join()
    import gpu_words as gw
    words = gw.load_words("wordle")[:3000]
    print(gw.pattern_matrix(words, words, "cpu", threads=2)[-1, -1])
threading.Thread(target=late).start()
""")
    assert printed == "242\n"
