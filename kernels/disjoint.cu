// Extends sets of disjoint masks by one mask. A state is its free letters, rarest in bit 0. The
// next mask has some free letter as its rarest and gives up the free letters rarer than that, so
// each set is reached once. `needed` is the number of letters that the missing words take.
//   first_block  (65,)                                        where each rarest letter's masks start
//   fits         (blocks, chunks, CHUNK_VALUES, BLOCK_LANES)  bitsets of the masks that one chunk
//                                                             of the free letters allows
//   keeps        (slots,)                                     the letters that a mask leaves usable
//   vowels       (1 + MAX_VOWELLESS,)                         the vowels, then the masks with none

// The 64-slot words [first, stop) that can hold a state's next mask. The buckets of letters that
// are not free lie in between, and their words come out empty.
struct Span {
    int first, stop;
};

__device__ __forceinline__ Span words_to_try(const i64* first_block, u64 free, int needed) {
    if (__popcll(free) < needed) return {0, 0};
    u64 last = free;
    for (int skips = __popcll(free) - needed; skips > 0; --skips) last &= last - 1;
    return {(int)first_block[__ffsll((i64)free) - 1] * BLOCK_LANES,
            (int)first_block[__ffsll((i64)last)] * BLOCK_LANES};
}

// The slots of one word whose masks use only free letters.
__device__ __forceinline__ u64 fitting(const u64* fits, int chunks, int word, u64 free) {
    const u64* table = fits + (i64)(word / BLOCK_LANES) * chunks * CHUNK_VALUES * BLOCK_LANES;
    u64 slots = ~0ull;
#pragma unroll 4
    for (int chunk = 0; chunk < chunks; ++chunk) {
        const int value = (int)(free >> (chunk * CHUNK_BITS)) & (CHUNK_VALUES - 1);
        slots &= __ldg(table + (chunk * CHUNK_VALUES + value) * BLOCK_LANES + word % BLOCK_LANES);
    }
    return slots;
}

// No more words than this fit into the free letters: each takes a vowel, or is one of the few
// masks that have none.
__device__ __forceinline__ int most_words(const u64* vowels, u64 free) {
    int words = __popcll(free & vowels[0]);
#pragma unroll
    for (int i = 1; i <= MAX_VOWELLESS; ++i) words += (vowels[i] & ~free) == 0;
    return words;
}

// Appends the children of states[start:stop] to the frontier (out_free, out_parent, out_slot).
// A warp owns a state, and a lane one word of slots; one atomic reserves room for all 32 words.
// `size` counts every child, also those past `capacity`, so the host can retry with fewer states.
extern "C" __global__ void expand(const i64* __restrict__ first_block,
                                  const u64* __restrict__ fits, int chunks,
                                  const u64* __restrict__ keeps, const u64* __restrict__ vowels,
                                  int length, const u64* __restrict__ states,
                                  int start, int stop, int needed, u64* __restrict__ out_free,
                                  int* __restrict__ out_parent, int* __restrict__ out_slot,
                                  u64 capacity, u64* size) {
    const int missing = needed / length - 1;
    for (i64 state = start + thread_id() / WARP; state < stop; state += thread_count() / WARP) {
        const u64 free = states[state];
        const Span span = words_to_try(first_block, free, needed);
        for (int base = span.first; base < span.stop; base += WARP) {
            const int word = base + lane_id();
            u64 slots = word < span.stop ? fitting(fits, chunks, word, free) : 0;
            for (u64 rest = slots; rest != 0; rest &= rest - 1) {
                const int bit = __ffsll((i64)rest) - 1;
                if (most_words(vowels, free & keeps[64 * word + bit]) < missing) slots ^= 1ull << bit;
            }
            if (!__any_sync(ALL_LANES, slots != 0)) continue;

            const int mine = __popcll(slots), through_mine = warp_prefix_sum(mine);
            u64 at = 0;
            if (lane_id() == WARP - 1) at = atomicAdd(size, (u64)through_mine);
            at = __shfl_sync(ALL_LANES, at, WARP - 1) + (through_mine - mine);
            for (; slots != 0 && at < capacity; slots &= slots - 1, ++at) {
                const int slot = 64 * word + __ffsll((i64)slots) - 1;
                out_free[at] = free & keeps[slot];
                out_parent[at] = (int)state;
                out_slot[at] = slot;
            }
        }
    }
}

// Counts the masks that complete each state of a frontier, into its parent's totals.
//   spellings        (slots,)                       anagrams of each mask
//   extra_spellings  (blocks, planes, BLOCK_LANES)  the binary digits of spellings - 1, as bitsets
//   totals           (parents, 3)                   sets, combinations of the last two masks, states
// A warp owns a state.
extern "C" __global__ void count_last(const i64* __restrict__ first_block,
                                      const u64* __restrict__ fits, int chunks,
                                      const int* __restrict__ spellings,
                                      const u64* __restrict__ extra_spellings, int planes,
                                      const u64* __restrict__ states,
                                      const int* __restrict__ parents,
                                      const int* __restrict__ slots_added, int count, int needed,
                                      u64* totals) {
    for (i64 state = thread_id() / WARP; state < count; state += thread_count() / WARP) {
        const u64 free = states[state];
        const Span span = words_to_try(first_block, free, needed);
        u32 sets = 0, extra = 0;
        for (int word = span.first + lane_id(); word < span.stop; word += WARP) {
            const u64 slots = fitting(fits, chunks, word, free);
            const u64* digits = extra_spellings + (i64)(word / BLOCK_LANES) * planes * BLOCK_LANES;
            sets += __popcll(slots);
            for (int plane = 0; slots != 0 && plane < planes; ++plane)
                extra += (u32)__popcll(slots & digits[plane * BLOCK_LANES + word % BLOCK_LANES])
                         << plane;
        }
        const u64 both = warp_sum((u64)extra << 32 | sets), all_sets = both & 0xffffffffu;
        const u64 combinations = (all_sets + (both >> 32)) * spellings[slots_added[state]];
        if (lane_id() < 3)
            atomicAdd(totals + 3 * (i64)parents[state] + lane_id(),
                      lane_id() == 0 ? all_sets : lane_id() == 1 ? combinations : 1ull);
    }
}

// Follows each finished set one frontier back, and writes that frontier's slot into its path.
//   paths  (count, size)  filled from the last column; until column 0 gets its own slot, it holds
//                         the state that the path has reached
// A thread owns a path.
extern "C" __global__ void trace(const int* __restrict__ parents, const int* __restrict__ slots,
                                 int depth, int size, int count, int* __restrict__ paths) {
    for (i64 set = thread_id(); set < count; set += thread_count()) {
        int* path = paths + set * size;
        const int state = depth == size - 1 ? (int)set : path[0];
        path[0] = parents[state];
        path[depth] = slots[state];
    }
}
