// What a launch looks for, and how it keeps what it finds. A set is a lead, with one or two guesses
// from earlier places in the lineup. A strip is a lead and a span of second words; a pair's second
// word is its lead.

struct Strip {
    int lead, from, to;
};

// A set matters if its entry, sign * (cost, id), is at most the bound. The host sends this as i64.
struct Goal {
    i64 sign, bound_cost, bound_id;
    i64 limit;         // The highest cost that matters.
    i64 most_entropy;  // A pair whose two entropy costs add up to more is out.
    i64 size, base;    // A set's id is its sorted guess ids, as digits.
    i64 room;          // For entries.
    i64 targets;       // If there are any, sets are counted. Their entries follow, ascending.
};

//   singles    (places,)  each guess's cost alone
//   entropies  (places,)
// A set is no worse than any of its words, so the worst sets have only poor ones.
__device__ __forceinline__ bool may_matter(const Goal* goal, const i64* singles, const i64* entropies,
                                           int lead, int other) {
    if (goal->sign < 0) return -min(singles[lead], singles[other]) <= goal->bound_cost;
    return entropies[lead] + entropies[other] <= goal->most_entropy;
}

//   ids     (places,)
//   run_of  (places,)                 for each lead
//   tally   1 + (runs, targets + 1)   the entries, even those with no room; then the sets that come
//                                     after just so many targets
//   found   (room, 3)                 entry, and run
struct Keeper {
    const Goal* goal;
    const int *ids, *run_of;
    u64* tally;
    i64* found;

    __device__ __forceinline__ void offer(i64 cost, int lead, int second, int partner) const {
        cost *= goal->sign;
        if (cost > goal->bound_cost) return;
        const int a = ids[lead], b = ids[second], c = ids[partner];
        const int low = min(a, min(b, c)), high = max(a, max(b, c));
        const i64 before = goal->size == 2 ? low : low * goal->base + (a + b + c - low - high);
        const i64 id = goal->sign * (before * goal->base + high);
        if (cost == goal->bound_cost && id > goal->bound_id) return;
        if (goal->targets == 0) {
            const u64 at = atomicAdd(tally, 1ull);
            if (at < goal->room) found[3 * at] = cost, found[3 * at + 1] = id, found[3 * at + 2] = run_of[lead];
            return;
        }
        i64 passed = 0;
        for (i64 end = goal->targets; passed < end;) {
            const i64 middle = (passed + end) / 2, *target = (const i64*)(goal + 1) + 2 * middle;
            if (cost < target[0] || (cost == target[0] && id < target[1])) end = middle;
            else passed = middle + 1;
        }
        atomicAdd(tally + 1 + run_of[lead] * (goal->targets + 1) + passed, 1ull);
    }
};

// Between kernels a set is 64 bits, in a list with a count. A count past the list's room tells the
// host to try again with fewer sets, so the kernels that follow do nothing.
__device__ __forceinline__ u64 pack(int lead, int second, int partner) {
    return ((u64)lead << PLACE_BITS | second) << PLACE_BITS | partner;
}

__device__ __forceinline__ int place_in(u64 set, int word) {
    return set >> (2 - word) * PLACE_BITS & ((1 << PLACE_BITS) - 1);
}

__device__ __forceinline__ u64 whole_list(const u64* count, u64 room) {
    return *count <= room ? *count : 0;
}
