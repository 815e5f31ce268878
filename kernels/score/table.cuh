// The general way to score a set of guesses: a block counts its groups in a hash table.
// One guess is a set of one.

// In order: sum of n * n - n, sum of n log n, largest n - 1, sum of n - 1.
// With WEIGHTED the first two weigh the answers, and a fifth cost is the first as if they did not.
enum Metric { EXPECTED, ENTROPY, WORST, GROUPS, UNWEIGHTED };
constexpr int METRICS = 4 + WEIGHTED;

// What an answer finds in its group: so many others, of so much weight.
struct Joining {
    int others, held, weight;

    __device__ __forceinline__ i64 expected() const {
        return WEIGHTED ? held + (i64)others * weight : 2 * others;
    }

    // `logs` is what joining k others adds to the cost; or with WEIGHTED, n log n.
    __device__ __forceinline__ i64 entropy(const i64* logs) const {
        if (!WEIGHTED) return __ldg(logs + others);
        return __ldg(logs + held + weight) - __ldg(logs + held) - __ldg(logs + weight);
    }
};

struct Patterns {
    const u8* matrix;
    i64 width;
    int code_size;

    __device__ __forceinline__ u32 at(int guess, int answer) const {
        const i64 cell = guess * width + answer;
        if (code_size == 1) return matrix[cell];
        return code_size == 2 ? ((const unsigned short*)matrix)[cell] : ((const u32*)matrix)[cell];
    }
};

// A cell of the hash table is 64 bits: 1 + one member of its group, and the count. So no key is
// stored, and patterns of any size will do. With WEIGHTED, one atomic sum keeps the weight in step.
constexpr int COUNT_BITS = 21, MEMBER_SHIFT = 43;

__device__ __forceinline__ int member_of(u64* cell, int answer) {
    if (!WEIGHTED) return atomicCAS((int*)cell, 0, answer + 1) - 1;
    return (int)(atomicCAS(cell, 0ull, (u64)(answer + 1) << MEMBER_SHIFT) >> MEMBER_SHIFT) - 1;
}

__device__ __forceinline__ Joining join_cell(u64* cell, int weight) {
    if (!WEIGHTED) return {atomicAdd((int*)cell + 1, 1), 0, 0};
    const u64 before = atomicAdd(cell, (u64)weight << COUNT_BITS | 1) % (1ull << MEMBER_SHIFT);
    return {(int)(before % (1 << COUNT_BITS)), (int)(before >> COUNT_BITS), weight};
}

// The cell of an answer's group.
__device__ __forceinline__ u64* find_group(Patterns patterns, const int* set, int words,
                                           const int* subset_of, int answer, u64* table, int cells) {
    u32 hash = subset_of[answer] * 0x85ebca6bu;  // Or nearby subsets and patterns would collide.
    for (int word = 0; word < words; ++word)
        hash = (hash + patterns.at(set[word], answer) + (hash >> 15)) * 0x9e3779b1u;
    for (int cell = (int)((u64)hash * cells >> 32);; cell = cell + 1 < cells ? cell + 1 : 0) {
        const int member = member_of(table + cell, answer);
        bool is_mine = member < 0 || subset_of[member] == subset_of[answer];
        for (int word = 0; member >= 0 && is_mine && word < words; ++word)
            is_mine = patterns.at(set[word], member) == patterns.at(set[word], answer);
        if (is_mine) return table + cell;
    }
}

// The table of this block: in shared memory if it fits, or else among `tables` (blocks, cells).
__device__ __forceinline__ u64* own_table(u64* shared_table, u64* tables, int cells) {
    return cells <= SHARED_CELLS ? shared_table : tables + (i64)blockIdx.x * cells;
}

// Leaves a set's costs in the shared `totals`, for the whole block to read. Whatever the order of
// the threads, a group's joinings add up the same. `joined` hears of each but the first.
template <typename Joined>
__device__ __forceinline__ void score_in_table(Patterns patterns, const int* set, int words,
                                               const int* subset_of, const i64* logs,
                                               const int* weights, u64* table, int cells,
                                               u64* totals, Joined joined) {
    __syncthreads();
    for (int cell = threadIdx.x; cell < cells; cell += blockDim.x) table[cell] = 0;
    if (threadIdx.x < METRICS) totals[threadIdx.x] = 0;
    __syncthreads();

    u64 expected = 0, entropy = 0, pairs = 0;
    int worst = 0, merged = 0;
    for (int answer = threadIdx.x; answer < patterns.width; answer += blockDim.x) {
        u64* cell = find_group(patterns, set, words, subset_of, answer, table, cells);
        const Joining joining = join_cell(cell, WEIGHTED ? weights[answer] : 0);
        if (joining.others == 0) continue;
        expected += joining.expected(), entropy += joining.entropy(logs);
        pairs += joining.others, worst = max(worst, joining.others), merged += 1;
        joined(answer, joining);
    }
    expected = warp_sum(expected), entropy = warp_sum(entropy);
    merged = warp_sum(merged), worst = -warp_min(-worst);
    if (WEIGHTED) pairs = warp_sum(pairs);
    if (lane_id() == 0) {
        atomicAdd(totals + EXPECTED, expected), atomicAdd(totals + ENTROPY, entropy);
        atomicMax(totals + WORST, (u64)worst), atomicAdd(totals + GROUPS, (u64)merged);
        if (WEIGHTED) atomicAdd(totals + UNWEIGHTED, 2 * pairs);
    }
    __syncthreads();
}
