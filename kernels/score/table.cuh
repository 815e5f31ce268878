// The general way to score a set of guesses: a block counts its groups in a hash table.
// One guess is a set of one.

// In order: sum of n * n - n, sum of n log n, largest n - 1, sum of n - 1.
enum Metric { EXPECTED, ENTROPY, WORST, GROUPS, METRICS };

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

// Counts an answer into its group, and returns how many were there before it. Whatever the order
// of the threads, a group of n hands out 0 to n - 1 once each. A cell of the hash table names one
// member of its group, so no key is stored, and patterns of any size will do.
//   table  (2, cells)  1 + that member, and the count
__device__ __forceinline__ int join_group(Patterns patterns, const int* set, int words,
                                          const int* subset_of, int answer, int* table, int cells) {
    u32 hash = subset_of[answer] * 0x85ebca6bu;  // Or nearby subsets and patterns would collide.
    for (int word = 0; word < words; ++word)
        hash = (hash + patterns.at(set[word], answer) + (hash >> 15)) * 0x9e3779b1u;
    for (int cell = (int)((u64)hash * cells >> 32);; cell = cell + 1 < cells ? cell + 1 : 0) {
        const int member = atomicCAS(table + cell, 0, answer + 1) - 1;
        bool is_mine = member < 0 || subset_of[member] == subset_of[answer];
        for (int word = 0; member >= 0 && is_mine && word < words; ++word)
            is_mine = patterns.at(set[word], member) == patterns.at(set[word], answer);
        if (is_mine) return atomicAdd(table + cells + cell, 1);
    }
}

// The table of this block: in shared memory if it fits, or else among `tables` (blocks, 2, cells).
__device__ __forceinline__ int* own_table(int* shared_table, int* tables, int cells) {
    return cells <= SHARED_CELLS ? shared_table : tables + (i64)blockIdx.x * 2 * cells;
}

// Leaves a set's costs in the shared `totals`, for the whole block to read. `joined(answer, k)`
// hears of each answer that finds k others in its group.
//   steps  (width,)  what joining k others adds to the entropy cost
template <typename Joined>
__device__ __forceinline__ void score_in_table(Patterns patterns, const int* set, int words,
                                               const int* subset_of, const i64* steps, int* table,
                                               int cells, u64* totals, Joined joined) {
    __syncthreads();
    for (int cell = threadIdx.x; cell < 2 * cells; cell += blockDim.x) table[cell] = 0;
    if (threadIdx.x < METRICS) totals[threadIdx.x] = 0;
    __syncthreads();

    u64 pairs = 0, entropy = 0;
    int worst = 0, merged = 0;
    for (int answer = threadIdx.x; answer < patterns.width; answer += blockDim.x) {
        const int k = join_group(patterns, set, words, subset_of, answer, table, cells);
        if (k == 0) continue;
        pairs += 2 * k, entropy += steps[k], worst = max(worst, k), merged += 1;
        joined(answer, k);
    }
    pairs = warp_sum(pairs), entropy = warp_sum(entropy);
    merged = warp_sum(merged), worst = -warp_min(-worst);
    if (lane_id() == 0) {
        atomicAdd(totals + EXPECTED, pairs), atomicAdd(totals + ENTROPY, entropy);
        atomicMax(totals + WORST, (u64)worst), atomicAdd(totals + GROUPS, (u64)merged);
    }
    __syncthreads();
}
