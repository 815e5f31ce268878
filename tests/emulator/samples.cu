// Tiny kernels, right and wrong, that test the emulator itself.

typedef unsigned char u8;
typedef unsigned int u32;
typedef unsigned long long u64;

constexpr u32 ALL = 0xFFFFFFFFu;
constexpr int SMALL_BLOCK = 32;

#define KERNEL extern "C" __global__ void

KERNEL number_threads(u32* out) {
    u32 x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * gridDim.x * blockDim.x + x] += 1000 * y + x;
}

KERNEL vote(const u32* in, u32* out) {
    u32 value = in[threadIdx.x];
    out += 4 * threadIdx.x;
    out[0] = __ballot_sync(ALL, value);
    out[1] = __any_sync(ALL, value);
    out[2] = __all_sync(ALL, value);
    out[3] = __match_any_sync(ALL, value);
}

KERNEL vote_in_halves(u32* out) {
    u32 half = threadIdx.x < 16 ? 0xFFFFu : 0xFFFF0000u;
    out[threadIdx.x] = __ballot_sync(half, threadIdx.x % 2);
    __syncwarp();
}

template <class T>
__global__ void shuffle(const T* in, T* out, int width) {
    T value = in[threadIdx.x];
    out += 4 * threadIdx.x;
    out[0] = __shfl_sync(ALL, value, 11, width);
    out[1] = __shfl_up_sync(ALL, value, 3, width);
    out[2] = __shfl_down_sync(ALL, value, 3, width);
    out[3] = __shfl_xor_sync(ALL, value, 5, width);
}

KERNEL atomics(int* out, u64* wide) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(out, id);
    atomicSub(out + 1, 1);
    atomicMax(out + 2, id);
    atomicMin(out + 3, -id);
    atomicOr(out + 4, id);
    if (atomicExch(out + 5, 1) == 0) atomicAdd(out + 6, 1);
    if (atomicCAS(out + 7, 0, 7) == 0) atomicAdd(out + 8, 1);
    atomicAdd(wide, 1ull << 40);
}

KERNEL bits(u32 low, u32 high, uint4* out) {
    u64 both = u64(high) << 32 | low;
    __stcs(out, make_uint4(__popc(low), __popcll(both), __ffs(low), __ffsll(both)));
    out[1] = make_uint4(__clz(low), __clzll(both), min(low, high), max(low, -1));
    out[2] = make_uint4(__funnelshift_l(low, high, 40), __funnelshift_r(low, high, 8),
                        __byte_perm(low, high, 0x7014), __ldg(out).x);
}

KERNEL take_tickets(u32* next, u32* tickets) {
    tickets[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd(next, 1);
}

// Each thread reads what the thread `partner` away (by xor) wrote.
KERNEL swap_in_shared(u32* out, u32 partner, bool sync_warp, bool sync_block) {
    __shared__ u32 slots[128];
    u32 id = blockIdx.x * blockDim.x + threadIdx.x;
    slots[threadIdx.x] = id;
    if (sync_warp) __syncwarp();
    if (sync_block) __syncthreads();
    out[id] = slots[threadIdx.x ^ partner];
}

KERNEL count_in_unset_shared(u32* out) {
    __shared__ u32 count;
    out[blockIdx.x] = count;
    count = threadIdx.x;
}

KERNEL exit_before_ballot() {
    if (threadIdx.x != 5) __ballot_sync(ALL, 1);
}

KERNEL exit_before_barrier() {
    if (threadIdx.x != 5) __syncthreads();
}

KERNEL barrier_against_ballot() {
    if (threadIdx.x == 5) __syncthreads();
    else __ballot_sync(ALL, 1);
}

KERNEL different_primitives() { threadIdx.x % 2 ? __any_sync(ALL, 1) : __all_sync(ALL, 1); }

KERNEL different_barriers() {
    if (threadIdx.x % 2) __syncthreads();
    else __syncthreads();
}

KERNEL shuffle_from_exited_lane() {
    if (threadIdx.x < 16) __shfl_down_sync(0xFFFFu, 1, 1);
}

KERNEL lane_outside_own_mask() { __syncwarp(1); }

KERNEL __launch_bounds__((SMALL_BLOCK + 0) * 2, 1) store(u8* __restrict__ out, int at) {
    out[at] = STORED;
}

template <class T>
__device__ __forceinline__ T* shared_slots() {
    __shared__ T slots[40];
    return slots;
}

KERNEL store_shared(u8*, int at) {
    u8* volatile slots = shared_slots<u8>();
    __syncthreads();
    slots[at] = 0;
}

KERNEL store_vector(u8* out, int at) { *reinterpret_cast<uint4*>(out + at) = uint4{}; }

KERNEL load_vector(u8* out, int at) { out[0] = __ldg(reinterpret_cast<uint4*>(out + at)).y; }

__global__ void mangled() {}
