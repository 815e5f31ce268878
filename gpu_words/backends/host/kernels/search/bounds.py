"""Lower bounds on the cost of a position, each as 2 × the bound, plus 1 if it is the cost.

Of n candidates, at most one is found by the next guess, so they cost at least 2n - 1. A guess's
*score* is the number k of groups that it leaves, plus 1 if it is a candidate. That bound on each of
its groups shows that it costs at least 3n - score.
"""

from gpu_words.backends.host.kernels.search.cache import recall
from gpu_words.backends.layouts.search import EPOCH, IMPOSSIBLE, Cache, Record, Stack, Tables
from gpu_words.backends.native.hashing import join_group
from gpu_words.backends.native.jit import Pointer, inline, jit
from gpu_words.backends.native.simd import advance, keep_loops_rolled

_FEW = 16  # Among more candidates than this, one rarely tells the others apart.


@inline
def _fewest_merged(tables: Tables, stack: Stack, node: Record) -> int:
    """The least n - k that a candidate leaves, or 2 if that is more."""
    keep_loops_rolled()
    fewest, epoch = 2, stack.state[EPOCH]
    for candidate in range(node.size):
        row = advance(tables.by_candidate, node.members[candidate] * tables.answers)
        merged = 0
        for place in range(node.size):
            merged += join_group(stack.seen, row[node.members[place]], epoch) > 0
        epoch += node.size
        fewest = min(fewest, merged)
        if fewest == 0:
            break
    stack.state[EPOCH] = epoch
    return fewest


@jit
def quick_bound(tables: Tables, cache: Cache, stack: Stack, node: Record) -> int:
    """What is known without looking at any guess that is not a candidate."""
    least = 2 * node.size - 1
    if node.left < min(node.size, 2):
        return 2 * IMPOSSIBLE + 1
    if node.size <= 2:
        return 2 * least + 1
    if node.size <= _FEW:
        merged = _fewest_merged(tables, stack, node)
        if merged == 0:
            return 2 * least + 1
        least += 1
        if merged == 1 and node.left >= 3:  # It leaves one pair, which takes two more guesses.
            return 2 * least + 1
    return max(2 * least, recall(cache, node))


@jit
def largest_family(tables: Tables, stack: Stack, node: Record, members: Pointer) -> int:
    """List the most candidates that differ in one place only, as in -ight. Returns their number.

    They are the hardest to tell apart. A strategy for all the candidates is one for these too, so
    if these cannot be found in the guesses left, the whole position is impossible.
    """
    keep_loops_rolled()
    most = family = where = 0
    for member in range(node.size):
        for place in range(tables.length):
            own = tables.families[node.members[member] * tables.length + place]
            earlier = join_group(stack.family_sizes, own, stack.state[EPOCH])
            if earlier > most:
                most, family, where = earlier, own, place
    stack.state[EPOCH] += node.size
    count = 0
    for member in range(node.size if most else 0):
        members[count] = node.members[member]
        count += tables.families[node.members[member] * tables.length + where] == family
    return count
