// Scores sets of guesses by how they split subsets of the answers. One guess is a set of one.
// The metrics, in order: sum of n * n - n, sum of n log n, largest n - 1, sum of n - 1.

constexpr int METRICS = 4, WORST = 2;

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

//   matrix     (guesses, width)    patterns of code_size bytes
//   sets       (count, words)      rows of the matrix
//   subset_of  (width,)
//   steps      (width,)            what joining k others adds to the entropy cost
//   tables     (blocks, 2, cells)  scratch, used when the table outgrows shared memory
//   out        (count, columns)    with a negative metric, all four costs of the subsets together;
//                                  else that metric's: together if there is one column, or else a
//                                  column for each subset, which must start as zeros
// A block owns a set.
extern "C" __global__ void score(const u8* __restrict__ matrix, int width, int code_size,
                                 const int* __restrict__ sets, int count, int words,
                                 const int* __restrict__ subset_of, const i64* __restrict__ steps,
                                 int* tables, int cells, int metric, int columns, u64* out) {
    __shared__ int shared_table[2 * SHARED_CELLS];
    __shared__ u64 totals[METRICS];
    int* table = cells <= SHARED_CELLS ? shared_table : tables + (i64)blockIdx.x * 2 * cells;
    const Patterns patterns = {matrix, width, code_size};
    const bool by_subset = metric >= 0 && columns > 1;

    for (i64 number = blockIdx.x; number < count; number += gridDim.x) {
        for (int cell = threadIdx.x; cell < 2 * cells; cell += blockDim.x) table[cell] = 0;
        if (threadIdx.x < METRICS) totals[threadIdx.x] = 0;
        __syncthreads();

        u64 pairs = 0, entropy = 0;
        int worst = 0, merged = 0;
        for (int answer = threadIdx.x; answer < width; answer += blockDim.x) {
            const int k =
                join_group(patterns, sets + number * words, words, subset_of, answer, table, cells);
            if (k == 0) continue;
            pairs += 2 * k, entropy += steps[k], worst = max(worst, k), merged += 1;
            if (!by_subset) continue;
            u64* cost = out + number * columns + subset_of[answer];
            if (metric == WORST) atomicMax(cost, (u64)k);
            else atomicAdd(cost, (u64)(metric == 0 ? 2 * k : metric == 1 ? steps[k] : 1));
        }

        pairs = warp_sum(pairs), entropy = warp_sum(entropy), merged = warp_sum(merged);
        for (int step = WARP / 2; step > 0; step /= 2)
            worst = max(worst, __shfl_xor_sync(ALL_LANES, worst, step));
        if (lane_id() == 0) {
            atomicAdd(totals, pairs), atomicAdd(totals + 1, entropy);
            atomicMax(totals + WORST, (u64)worst), atomicAdd(totals + 3, (u64)merged);
        }
        __syncthreads();
        if (!by_subset && threadIdx.x < columns)
            out[number * columns + threadIdx.x] = totals[metric < 0 ? threadIdx.x : metric];
        __syncthreads();
    }
}
