// Shows that this machine can compile a kernel, launch it and read its result.
extern "C" __global__ void count_lanes(int* lanes) {
    const int sum = warp_sum(1);
    if (thread_id() == 0) *lanes = sum;
}
