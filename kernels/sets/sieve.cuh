// A guess has a bit for each of some pairs of answers: 1 if it colours both alike. The bits that a
// set's guesses share are pairs that stay together, which is part of its cost.
//   bits  (places + SIFT_THREADS, pitch)  of uint4; the pitch is a multiple of 32

//   pairs  (128 * pitch, 2)  answers; the second is -1 where there is no pair
// A block owns a guess, and a warp 32 bits at a time.
extern "C" __global__ void mark_pairs(const u8* __restrict__ matrix, int width, int code_size,
                                      const int* __restrict__ pairs, u32* __restrict__ bits, int pitch) {
    const Patterns patterns = {matrix, width, code_size};
    for (int bit = threadIdx.x; bit < 128 * pitch; bit += blockDim.x) {
        const int one = pairs[2 * bit], other = pairs[2 * bit + 1];
        const bool is_same = other >= 0 && patterns.at(blockIdx.x, one) == patterns.at(blockIdx.x, other);
        const u32 word = __ballot_sync(ALL_LANES, is_same);
        if (lane_id() == 0) bits[(i64)blockIdx.x * 4 * pitch + bit / WARP] = word;
    }
}

constexpr int HELD = SIEVE_STEP / 128;  // The uint4 of a guess that a thread keeps in registers.
constexpr int SECONDS = 32;

// Lists each triple of the strips that shares at most `most` of the first SIEVE_STEP bits.
// A thread owns a third word. Two words of bits go through one full adder, which balances the logic
// unit against the four times slower popcount.
extern "C" __global__ void __launch_bounds__(SIFT_THREADS)
sift_triples(const u32* __restrict__ words, int pitch, const int* __restrict__ strips, int most,
             u64* out, u64 room, u64* count) {
    __shared__ uint4 prefixes[SECONDS][HELD];
    const uint4* bits = (const uint4*)words;
    const Strip strip = ((const Strip*)strips)[blockIdx.x];
    const int least = blockIdx.y * SIFT_THREADS, third = least + threadIdx.x;
    if (least >= strip.to) return;
    uint4 mine[HELD];
#pragma unroll
    for (int i = 0; i < HELD; ++i) mine[i] = __ldg(bits + (i64)third * pitch + i);
    const uint4 lead = __ldg(bits + (i64)strip.lead * pitch + lane_id());
    for (int base = max(least, strip.from); base < strip.to; base += SECONDS) {
        __syncthreads();
        for (int row = threadIdx.x / WARP; row < SECONDS; row += SIFT_THREADS / WARP) {
            const uint4 w = __ldg(bits + (i64)(base + row) * pitch + lane_id());
            prefixes[row][lane_id()] = make_uint4(w.x & lead.x, w.y & lead.y, w.z & lead.z, w.w & lead.w);
        }
        __syncthreads();
        for (int row = 0; row < min(SECONDS, strip.to - base); ++row) {
            u32 ones = 0;
            int twos = third < base + row ? 0 : most + 1;
            bool is_open = true;  // With a break, some compilers would not unroll the loop.
#pragma unroll
            for (int i = 0; i < HELD; ++i) {
                if (!is_open) continue;
                const uint4 p = prefixes[row][i];
                const u32 a = p.x & mine[i].x, b = p.y & mine[i].y;
                const u32 c = p.z & mine[i].z, d = p.w & mine[i].w;
                twos += __popc((a & b) | (ones & (a | b))), ones ^= a ^ b;
                twos += __popc((c & d) | (ones & (c | d))), ones ^= c ^ d;
                if (i % 4 == 3 && i >= 7) is_open = !__all_sync(ALL_LANES, 2 * twos > most);
            }
            if (2 * twos + __popc(ones) > most) continue;
            const u64 at = atomicAdd(count, 1ull);
            if (at < room) out[at] = pack(strip.lead, base + row, third);
        }
    }
}

// `by_level` has a byte for each number of bits in a cell, up to SIEVE_LEVELS: the points they score.
// It is 0 where each bit is a point.
__device__ __forceinline__ int points_of(u32 word, u32 by_level) {
    if (!by_level) return __popc(word);
    int points = 0;
#pragma unroll
    for (int cell = 0; cell < 4; ++cell)
        points += by_level >> 8 * min(__popc(word & 0xffu << 8 * cell), SIEVE_LEVELS) & 0xff;
    return points;
}

// Keeps the listed sets that score at most `most` points from all the bits. A warp owns a set.
extern "C" __global__ void sift_again(const u32* __restrict__ words, int pitch, u32 by_level, int most,
                                      const u64* __restrict__ sets, u64 sets_room,
                                      const u64* __restrict__ sets_count, u64* out, u64 room, u64* count) {
    const uint4* bits = (const uint4*)words;
    const u64 size = whole_list(sets_count, sets_room);
    for (u64 i = thread_id() / WARP; i < size; i += thread_count() / WARP) {
        const u64 set = sets[i];
        int points = 0;
        for (int word = lane_id(); word < pitch && points <= most; word += WARP) {
            const uint4 a = __ldg(bits + (i64)place_in(set, 0) * pitch + word);
            const uint4 b = __ldg(bits + (i64)place_in(set, 1) * pitch + word);
            const uint4 c = __ldg(bits + (i64)place_in(set, 2) * pitch + word);
            points += warp_sum(points_of(a.x & b.x & c.x, by_level) + points_of(a.y & b.y & c.y, by_level) +
                               points_of(a.z & b.z & c.z, by_level) + points_of(a.w & b.w & c.w, by_level));
        }
        if (lane_id() == 0 && points <= most) {
            const u64 at = atomicAdd(count, 1ull);
            if (at < room) out[at] = set;
        }
    }
}
