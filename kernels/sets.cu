// The best pairs and triples of guesses. Pairs with patterns of a byte have kernels of their own.
// All other sets are listed, sifted where there is a sieve, and then judged exactly.

// Lists the sets of the strips, less those that `may_matter` rules out.
//   letters  (places, length)
//   free     (letters, free_words)  a bit for each place that lacks the letter; no words if sets may
//                                   repeat letters
// A warp owns a lead with a second word, and a lane 32 partners.
extern "C" __global__ void list_sets(const int* __restrict__ strips, const int* __restrict__ letters,
                                     int length, const u32* __restrict__ free, int free_words,
                                     const i64* __restrict__ singles, const i64* __restrict__ entropies,
                                     const i64* __restrict__ wanted, u64* out, u64 room, u64* count) {
    const Goal* goal = (const Goal*)wanted;
    const Strip strip = ((const Strip*)strips)[blockIdx.x];
    const int lead = strip.lead, warps = blockDim.x / WARP;
    const bool has_bounds = goal->sign < 0 || goal->size == 2;
    auto apart_from = [&](int place, int word) {
        u32 apart = ~0u;
        for (int i = 0; free_words && i < length; ++i)
            apart &= free[(i64)letters[place * length + i] * free_words + word];
        return apart;
    };
    int second = strip.from + blockIdx.y * warps + threadIdx.x / WARP;
    for (; second < strip.to; second += gridDim.y * warps) {
        if (second != lead && !(apart_from(lead, second / 32) >> second % 32 & 1)) continue;
        if (goal->sign < 0 && !may_matter(goal, singles, entropies, lead, second)) continue;
        for (int word = lane_id(); (word - lane_id()) * 32 < second; word += WARP) {
            const int earlier = second - 32 * word;
            u32 partners = earlier <= 0 ? 0 : apart_from(lead, word) & apart_from(second, word);
            if (0 < earlier && earlier < 32) partners &= (1u << earlier) - 1;
            for (u32 left = has_bounds ? partners : 0; left; left &= left - 1)
                if (!may_matter(goal, singles, entropies, lead, 32 * word + __ffs(left) - 1))
                    partners ^= left & (0 - left);
            const int own = __popc(partners), all = warp_sum(own);
            if (all == 0) continue;
            u64 at = lane_id() == 0 ? atomicAdd(count, (u64)all) : 0;
            at = __shfl_sync(ALL_LANES, at, 0) + sum_below(own);
            for (; partners && at < room; partners &= partners - 1)
                out[at++] = pack(lead, second, 32 * word + __ffs(partners) - 1);
        }
    }
}

// Scores the listed sets in full, as score_in_tables does. A block owns a set.
extern "C" __global__ void judge_sets(const u8* __restrict__ matrix, int width, int code_size,
                                      const int* __restrict__ subset_of, const i64* __restrict__ logs, const int* __restrict__ weights,
                                      u64* tables, int cells, int metric, const u64* __restrict__ sets,
                                      u64 room, const u64* __restrict__ count,
                                      const i64* __restrict__ wanted, const int* __restrict__ ids,
                                      const int* __restrict__ run_of, u64* tally, i64* found) {
    __shared__ u64 shared_table[SHARED_CELLS];
    __shared__ u64 totals[METRICS];
    const Keeper keeper = {(const Goal*)wanted, ids, run_of, tally, found};
    u64* table = own_table(shared_table, tables, cells);
    for (u64 i = blockIdx.x, size = whole_list(count, room); i < size; i += gridDim.x) {
        const int set[] = {place_in(sets[i], 0), place_in(sets[i], 1), place_in(sets[i], 2)};
        score_in_table({matrix, width, code_size}, set, 3, subset_of, logs, weights, table, cells, totals,
                       [](int, Joining) {});
        if (threadIdx.x == 0) keeper.offer(totals[metric], set[0], set[1], set[2]);
    }
}

// A set costs the worth of the letters that it lacks. A thread owns a set.
//   letters  (places, length)  a word's repeats are a letter that is worth nothing
extern "C" __global__ void judge_letters(const int* __restrict__ letters, int length,
                                         const i64* __restrict__ worths, i64 worth,
                                         const u64* __restrict__ sets, u64 room,
                                         const u64* __restrict__ count, const i64* __restrict__ wanted,
                                         const int* __restrict__ ids, const int* __restrict__ run_of,
                                         u64* tally, i64* found) {
    const Keeper keeper = {(const Goal*)wanted, ids, run_of, tally, found};
    for (u64 i = thread_id(), size = whole_list(count, room); i < size; i += thread_count()) {
        const u64 set = sets[i];
        auto letter = [&](int word, int at) { return letters[place_in(set, word) * length + at]; };
        i64 cost = worth;
        for (int word = 0; word < 3; ++word)
            for (int at = 0; at < length; ++at) {
                bool is_new = true;
                for (int earlier = 0; earlier < word; ++earlier)
                    for (int there = 0; there < length; ++there)
                        is_new &= letter(earlier, there) != letter(word, at);
                if (is_new) cost -= worths[letter(word, at)];
            }
        keeper.offer(cost, place_in(set, 0), place_in(set, 1), place_in(set, 2));
    }
}
