// Pairs, with patterns of a byte. Neighbours in the lineup pass a limit at about the same time.

constexpr int SIZE_CLASSES = 512;

// Writes each lead's walk: the answers that are not alone in their group, largest groups first.
//   matrix   (places, width)
//   starts   (subsets + 1,)
//   walks    (strips, pitch)  out
//   sizes    (strips,)        out
// A warp owns a lead. It counts the groups of each size, and then goes over them again to place them.
extern "C" __global__ void __launch_bounds__(WARP)
order_leads(const u8* __restrict__ matrix, int width, const i64* __restrict__ starts, int subsets,
            const int* __restrict__ strips, u32* __restrict__ walks, int pitch,
            int* __restrict__ sizes) {
    __shared__ int counts[BYTE_PATTERNS], group_start[BYTE_PATTERNS], next[BYTE_PATTERNS];
    __shared__ int places[SIZE_CLASSES];
    const int lane = threadIdx.x;
    const u8* row = matrix + (i64)((const Strip*)strips)[blockIdx.x].lead * width;
    u32* walk = walks + (i64)blockIdx.x * pitch;
    for (int i = lane; i < BYTE_PATTERNS; i += WARP) counts[i] = 0;
    for (int i = lane; i < SIZE_CLASSES; i += WARP) places[i] = 0;
    __syncwarp();
    auto sweep = [&](bool is_placing) {
        for (int subset = 0; subset < subsets; ++subset) {
            const int first = starts[subset] + lane, stop = starts[subset + 1];
            for (int answer = first; answer < stop; answer += WARP) atomicAdd(counts + row[answer], 1);
            __syncwarp();
            for (int answer = first; answer < stop; answer += WARP) {
                const int pattern = row[answer], size = atomicExch(counts + pattern, 0);
                if (size == 0) continue;  // Another member has the group.
                const int place = size > 1 ? atomicAdd(places + max(0, SIZE_CLASSES - size), size) : -1;
                group_start[pattern] = next[pattern] = place;
            }
            __syncwarp();
            for (int answer = first; is_placing && answer < stop; answer += WARP)
                if (const int start = group_start[row[answer]]; start >= 0)
                    walk[atomicAdd(next + row[answer], 1)] = (u32)answer << 16 | (start + 1);
            __syncwarp();
        }
    };
    sweep(false);
    int size = 0;
    for (int i = lane; i < SIZE_CLASSES; i += WARP) {
        const int members = places[i];
        places[i] = size + sum_below(members);
        size += warp_sum(members);
    }
    __syncwarp();
    sweep(true);
    if (lane < (-size & (WALK_STEP - 1))) walk[size + lane] = size + lane + 1;
    if (lane == 0) sizes[blockIdx.x] = size;
}

//   by_answer  (answers, pitch)
// A block is one warp. It owns a lead and 32 partners, and stops once all are past the limit.
extern "C" __global__ void __launch_bounds__(WARP)
best_pairs(const u8* __restrict__ by_answer, int pitch, const int* __restrict__ strips,
           const u32* __restrict__ walks, int walk_pitch, const int* __restrict__ sizes,
           const i64* __restrict__ logs, const int* __restrict__ weights, int metric, const i64* __restrict__ singles,
           const i64* __restrict__ entropies, const i64* __restrict__ wanted,
           const int* __restrict__ ids, const int* __restrict__ run_of, u64* tally, i64* found) {
    __shared__ uint4 counters[SHARED_CHUNKS];
    const Goal* goal = (const Goal*)wanted;
    const int lead = ((const Strip*)strips)[blockIdx.y].lead, partner = blockIdx.x * WARP + threadIdx.x;
    const bool is_in = partner < lead && may_matter(goal, singles, entropies, lead, partner);
    if (!__any_sync(ALL_LANES, is_in)) return;
    const u32* entries = walks + (i64)blockIdx.y * walk_pitch;
    const Walk walk = {by_answer + partner, (u32)pitch, entries, sizes[blockIdx.y], logs, weights, counters};
    const i64 limit = goal->limit, cost = lane_cost(walk, metric, is_in ? 0 : limit + 1, limit);
    if (cost <= limit) Keeper{goal, ids, run_of, tally, found}.offer(cost, lead, lead, partner);
}
