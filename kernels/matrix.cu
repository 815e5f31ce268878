// The pattern matrix as a sum of terms. A term is a letter with its places in a guess, and its row
// holds that letter's share of the code for each answer. Both kernels see rows as bytes, whatever
// the size of a code.

// Computes each term's row.
//   keys     (terms,)                letter << 16 | places
//   answers  (length, answer_pitch)  code points, from the first answer of this tile
//   rows     (terms, words)          partial codes of code_size bytes, 0 past the last answer
// A thread owns one 32-bit word of one row.
extern "C" __global__ void build_terms(const i64* __restrict__ keys, int terms,
                                       const u32* __restrict__ answers, i64 answer_pitch,
                                       int length, int width, int code_size,
                                       u32* __restrict__ rows, int words) {
    const int codes_a_word = 4 / code_size;
    for (i64 cell = thread_id(); cell < (i64)terms * words; cell += thread_count()) {
        const i64 key = keys[cell / words];
        const u32 letter = (u32)(key >> 16), places = (u32)key & 0xffffu;
        const int first = (int)(cell % words) * codes_a_word;
        u32 packed = 0;
        for (int i = 0; i < codes_a_word && first + i < width; ++i) {
            u32 held = 0;
            for (int place = 0; place < length; ++place)
                held |= (u32)(answers[place * answer_pitch + first + i] == letter) << place;
            int spare = __popc(held & ~places);
            u32 code = 0, power = 1;
            for (int place = 0; place < length; ++place, power *= 3) {
                if (!(places >> place & 1)) continue;
                if (held >> place & 1) {
                    code += 2 * power;
                } else if (spare > 0) {
                    code += power;
                    --spare;
                }
            }
            packed |= code << (8 * code_size * i);
        }
        rows[cell] = packed;
    }
}

// The 16 bytes that start `skew` bytes before `mine`, where the lane below holds the bytes before.
// The skew is the same in the whole warp. Selects keep the words in registers; an index would not.
__device__ __forceinline__ uint4 shift_back(uint4 mine, int skew) {
    u32 w[8] = {__shfl_up_sync(ALL_LANES, mine.x, 1), __shfl_up_sync(ALL_LANES, mine.y, 1),
                __shfl_up_sync(ALL_LANES, mine.z, 1), __shfl_up_sync(ALL_LANES, mine.w, 1),
                mine.x, mine.y, mine.z, mine.w};
#pragma unroll
    for (int i = 7; i >= 2; --i) w[i] = skew & 8 ? w[i - 2] : w[i];
#pragma unroll
    for (int i = 7; i >= 3; --i) w[i] = skew & 4 ? w[i - 1] : w[i];
    const int bits = 8 * (skew & 3);
    return make_uint4(__funnelshift_l(w[3], w[4], bits), __funnelshift_l(w[4], w[5], bits),
                      __funnelshift_l(w[5], w[6], bits), __funnelshift_l(w[6], w[7], bits));
}

// Adds each guess's term rows into its row of the matrix.
//   rows  (terms, 16 * chunks)  bytes of partial codes
//   ids   (guesses, length)     0, the empty term, where a letter repeats an earlier one
//   out   (guesses, out_pitch)  bytes, of which the first `width` in each row are written
// A block owns a strip of STRIP_CHUNKS 16-byte chunks in a run of rows, so the few term rows that
// it reads stay in L1. A warp owns one row of the strip at a time, and a lane one chunk. No sum
// exceeds its code's size, so packed adds never carry.
// A row may start at any address. Lanes therefore shift their sums onto aligned chunks of memory,
// and the two lanes that a strip leaves spare let every strip start on a 32-byte sector.
extern "C" __global__ void sum_terms(const u32* __restrict__ rows, int chunks,
                                     const int* __restrict__ ids, int length, int guesses,
                                     int block_rows, int width, u8* __restrict__ out,
                                     i64 out_pitch) {
    static_assert(STRIP_CHUNKS == WARP - 2, "a strip leaves two lanes spare");
    const int lane = lane_id(), chunk = blockIdx.x * STRIP_CHUNKS + lane - 2;
    // Lanes off either end of the row read its end. Their bytes are never stored.
    const uint4* column = (const uint4*)rows + max(0, min(chunk, chunks - 1));
    const int first = blockIdx.y * block_rows, stop = min(guesses, first + block_rows);

    for (int guess = first + threadIdx.x / WARP; guess < stop; guess += blockDim.x / WARP) {
        uint4 sum = make_uint4(0, 0, 0, 0);
#pragma unroll 5
        for (int place = 0; place < length; ++place) {
            const uint4 term = __ldg(column + (i64)ids[(i64)guess * length + place] * chunks);
            sum = make_uint4(sum.x + term.x, sum.y + term.y, sum.z + term.z, sum.w + term.w);
        }
        u8* row = out + guess * out_pitch;
        const int skew = (int)((u64)row % 16), half_sector = (int)((u64)row / 16 % 2);
        if (skew != 0) sum = shift_back(sum, skew);
        if (lane + half_sector < 2 || lane + half_sector >= WARP) continue;

        const int start = 16 * chunk - skew;
        if (start >= 0 && start + 16 <= width) {
            *(uint4*)(row + start) = sum;
        } else if (start > -16 && start < width) {
            const u32 words[4] = {sum.x, sum.y, sum.z, sum.w};
#pragma unroll
            for (int i = 0; i < 16; ++i)
                if (start + i >= 0 && start + i < width)
                    row[start + i] = (u8)(words[i / 4] >> (8 * (i % 4)));
        }
    }
}
