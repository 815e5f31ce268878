// The fast way to score patterns of a byte. A block is one warp, and a lane owns a guess. It walks
// some groups of answers, and splits them further with its own 16-bit counters in shared memory.
//
// A walk is a row of entries: answer << 16 | 1 + the place where its group starts. It is padded to
// a multiple of WALK_STEP with entries that start where they stand, and so join no group. A counter
// holds its group's start plus its count, so a new group needs no clearing. With WEIGHTED, a second
// counter of 32 bits holds the group's weight.

constexpr int BYTE_PATTERNS = 243;
constexpr int COUNTER_CHUNKS = (BYTE_PATTERNS + 1) / 2 * WARP / 4;  // Of uint4. A lane has a bank.
constexpr int SHARED_CHUNKS = COUNTER_CHUNKS + WEIGHTED * BYTE_PATTERNS * WARP / 4;
constexpr int EVERY_METRIC = -1;

struct Walk {
    const u8* column;  // This lane's guess in a matrix of (answers, pitch), of under 2^32 bytes.
    u32 pitch;
    const u32* entries;
    int size;
    const i64* logs;
    const int* weights;  // (answers,)
    uint4* counters;     // (SHARED_CHUNKS,)
};

// Adds to `costs` by one metric or all. With one, it stops once every lane is past `limit`.
template <int METRIC>
__device__ __forceinline__ void add_costs(const Walk walk, i64 limit, i64 (&costs)[METRICS]) {
    if (walk.size == 0) return;
    for (int i = threadIdx.x; i < COUNTER_CHUNKS; i += WARP)
        walk.counters[i] = make_uint4(0, 0, 0, 0);
    __syncwarp();
    u16* cells = (u16*)walk.counters + 2 * threadIdx.x;
    int* held = (int*)(walk.counters + COUNTER_CHUNKS) + threadIdx.x;
    u32 entry[WALK_STEP], pattern[WALK_STEP];
    auto fetch = [&](int base) {
#pragma unroll
        for (int i = 0; i < WALK_STEP; i += 4) {
            const uint4 four = __ldg((const uint4*)walk.entries + (base + i) / 4);
            entry[i] = four.x, entry[i + 1] = four.y, entry[i + 2] = four.z, entry[i + 3] = four.w;
        }
#pragma unroll
        for (int i = 0; i < WALK_STEP; ++i)
            pattern[i] = __ldg(walk.column + (entry[i] >> 16) * walk.pitch);
    };
    fetch(0);
    const int last = (walk.size - 1) / WALK_STEP * WALK_STEP;
    for (int base = 0; base <= last; base += WALK_STEP) {
        int start[WALK_STEP], cell[WALK_STEP], own[WALK_STEP], weight[WALK_STEP];
        int pairs = 0, worst = 0, merged = 0;
#pragma unroll
        for (int i = 0; i < WALK_STEP; ++i) {
            start[i] = entry[i] & 0xffff, cell[i] = pattern[i] * 32 - (pattern[i] & 1) * 31;
            own[i] = pattern[i] * WARP, weight[i] = WEIGHTED ? __ldg(walk.weights + (entry[i] >> 16)) : 0;
        }
        fetch(min(base + WALK_STEP, last));
#pragma unroll
        for (int i = 0; i < WALK_STEP; ++i) {
            const int reached = max((int)cells[cell[i]], start[i]), k = reached - start[i];
            cells[cell[i]] = reached + 1;
            Joining joining = {k, 0, weight[i]};
            if (WEIGHTED && METRIC < WORST) {
                joining.held = k ? held[own[i]] : 0;
                held[own[i]] = joining.held + weight[i];
                costs[EXPECTED] += joining.expected();
            }
            if (METRIC == ENTROPY || METRIC == EVERY_METRIC) costs[ENTROPY] += joining.entropy(walk.logs);
            pairs += k, worst = max(worst, k), merged += k > 0;
        }
        costs[WEIGHTED ? UNWEIGHTED : EXPECTED] += 2 * pairs, costs[GROUPS] += merged;
        costs[WORST] = max(costs[WORST], (i64)worst);
        if constexpr (METRIC != EVERY_METRIC)
            if (__all_sync(ALL_LANES, costs[METRIC] > limit)) return;
    }
}

template <int METRIC>
__device__ __forceinline__ i64 cost_by(const Walk walk, i64 first, i64 limit) {
    i64 costs[METRICS] = {first, first, first, first};
    add_costs<METRIC>(walk, limit, costs);
    return costs[METRIC];
}

// A lane's cost, counted from `first`. It is exact up to `limit`.
__device__ __forceinline__ i64 lane_cost(const Walk walk, int metric, i64 first, i64 limit) {
    if (metric == EXPECTED) return cost_by<EXPECTED>(walk, first, limit);
    if (metric == ENTROPY) return cost_by<ENTROPY>(walk, first, limit);
    if (metric == WORST) return cost_by<WORST>(walk, first, limit);
    return cost_by<GROUPS>(walk, first, limit);
}
