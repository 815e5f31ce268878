import pytest

from tests.conftest import run_python

# A thread stays inside `enter` until the fork has begun, and the child then does the same.
RACE = """
import os, signal, threading
import gpu_words as gw
inside, forking = threading.Event(), threading.Event()
os.register_at_fork(before=forking.set)
def linger():
    inside.set()
    forking.wait()
{}
threading.Thread(target=enter).start()
inside.wait()
if not os.fork():
    signal.alarm(60)
    enter()
    os._exit(0)
print(os.wait()[1])
"""
PROPERTY = """
from gpu_words.support.lazy import cached_property
class Slow:
    value = cached_property(lambda self: linger())
def enter():
    return Slow().value
"""
LOCK = """
from gpu_words.trees.json_format import room_to_nest
def enter():
    with room_to_nest():
        linger()
"""
IMPORT = """
import sys
class Finder:
    def find_spec(self, name, *_):
        if name == "gpu_words.words.builtin":
            import importlib.machinery
            return importlib.machinery.ModuleSpec(name, self)
    def create_module(self, spec):
        pass
    def exec_module(self, module):
        module.builtin_lists = linger()
sys.meta_path.insert(0, Finder())
def enter():
    return gw.builtin_lists
"""


@pytest.mark.parametrize("enter", [PROPERTY, LOCK, IMPORT], ids=["property", "lock", "import"])
def test_a_child_forked_while_a_thread_is_in_the_library_goes_on(enter):
    assert run_python(RACE.format(enter)) == "0\n"
