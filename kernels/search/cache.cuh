// The records that all warps share. Each holds its whole position, so no hash decides.
// Other processors write records during a launch, so these reads pass by L1.

struct Record {
    int known;  // a packed Bound
    int wanted;  // the bound that the host is asked to reach
    int size;
    int rules, high_rules;  // Five letters need only the first.
    u16 members[6];
};
static_assert(sizeof(Record) == 4 * SECTOR_WORDS && HEADER_WORDS == 5, "as in layouts/search.py");

__device__ __forceinline__ Record* record_at(int place) {
    return (Record*)(tables.arena + (i64)SECTOR_WORDS * place);
}
__device__ __forceinline__ u16* members_of(const Record* record) {
    return (u16*)((int*)record + HEADER_WORDS);
}
__device__ __forceinline__ bool is_full() { return __ldcg(tables.counters + HEAD) > tables.soft_limit; }

__device__ __forceinline__ u32 mix(u32 x) {
    x = (x + 1) * 0x9e3779b1u, x = (x ^ x >> 15) * 0x85ebca6bu;
    return x ^ x >> 13;
}

__device__ __forceinline__ u32 home_cell(u32 hash) { return (u32)(mix(hash) * tables.cells >> 32); }
__device__ __forceinline__ u32 next_cell(u32 cell) { return cell + 1 < tables.cells ? cell + 1 : 0; }

__device__ __forceinline__ bool holds(int place, const u16* members, int size, int rules) {
    const Record* record = record_at(place);
    if (__ldcg(&record->size) != size) return false;
    u32 differs = __ldcg(&record->rules) ^ rules;
#pragma unroll 8
    for (int i = 0; i < size; ++i) differs |= __ldcg(members_of(record) + i) ^ members[i];
    return !differs;
}

// One lane finds one position.
__device__ __forceinline__ int find(const u16* members, int size, int rules) {
    u32 hash = mix(~rules);
#pragma unroll 4
    for (int i = 0; i < size; ++i) hash += mix(members[i]);
    for (u32 cell = home_cell(hash);; cell = next_cell(cell)) {
        const u64 entry = __ldcg(tables.table + cell);
        if (entry == 0) return NO_RECORD;
        if (entry >> 32 == hash && holds((u32)entry, members, size, rules)) return (u32)entry;
    }
}

// NO_RECORD if the cache is full. Of two warps that store one position, the first wins.
__device__ __forceinline__ int store(const u16* members, int size, int rules, int known) {
    const u64 sectors = (4 * HEADER_WORDS + 2 * size + 31) / 32;
    u64 head = 0;
    if (lane_id() == 0) head = atomicAdd(tables.counters + HEAD, sectors);
    head = __shfl_sync(ALL_LANES, head, 0);
    if (head + sectors > tables.sectors) return NO_RECORD;
    int place = (int)head;
    Record* record = record_at(place);
    u32 hash = 0;
    for (int i = lane_id(); i < size; i += WARP) hash += mix(members_of(record)[i] = members[i]);
    if (lane_id() == 0) {
        record->known = known, record->wanted = 0, record->size = size;
        record->rules = rules, record->high_rules = 0;
        if (size % 2) members_of(record)[size] = 0;  // The host reads whole words.
    }
    __threadfence();
    __syncwarp();
    hash = warp_sum(hash) + mix(~rules);
    if (lane_id() == 0) {
        for (u32 cell = home_cell(hash);; cell = next_cell(cell)) {
            const u64 entry = atomicCAS(tables.table + cell, 0ull, (u64)hash << 32 | place);
            if (entry == 0) break;
            if (entry >> 32 != hash || !holds((u32)entry, members, size, rules)) continue;
            place = (u32)entry;
            break;
        }
    }
    return __shfl_sync(ALL_LANES, place, 0);
}
