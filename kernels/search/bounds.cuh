// Every bound on a cost. cpu/kernels/search/bounds.py has the same ones.
// Of n candidates, at most one is found by the next guess, so they cost at least 2n - 1. That bound
// on each of its groups shows that a guess costs at least 3n - its *score*: the groups that it
// leaves, plus 1 if it is a candidate.

// What is known of a cost. Packed, more is better.
struct Bound {
    int packed;
    __device__ __forceinline__ int least() const { return packed >> 1; }
    __device__ __forceinline__ bool is_exact() const { return packed & 1; }
};
__device__ __forceinline__ Bound at_least(int least, bool is_exact) { return {2 * least + is_exact}; }

__device__ __forceinline__ int least_of_group(int goal, int n) { return goal == FITS ? 0 : 2 * n - 1; }
__device__ __forceinline__ int least_of_guess(int goal, int n, int score) {
    return goal == FITS ? 0 : 3 * n - score;
}

// The last guess must win, so the one before must tell all apart.
__device__ __forceinline__ bool is_too_late(int rules, int n, int groups, int is_candidate) {
    const int left = guesses_left(rules);
    return left < 1 || (left <= 2 && groups < n) || (left == 1 && n > is_candidate);
}

// What the candidates alone tell of three or more, with at least two guesses left. A guess that
// merges m leaves at most m + 1 together, and so many fit in as many guesses.
__device__ __forceinline__ Bound glance(int n, int rules, int by_candidate) {
    const int spare = guesses_left(rules) - 2;
    if (goal_of(rules) == FITS) return at_least(0, by_candidate <= spare);
    return at_least(2 * n - (by_candidate == 0), by_candidate <= min(spare, 1));
}

// What one level of scores tells of such a position.
__device__ __noinline__ Bound first_look(const u16* members, int n, int rules) {
    const int by_candidate = score_candidates(members, n), spare = guesses_left(rules) - 2;
    const Bound known = glance(n, rules, by_candidate);
    if (known.is_exact()) return known;
    const int by_any = score_guesses(members, n, rules, nullptr);
    if (!spare && by_any) return at_least(IMPOSSIBLE, true);
    if (goal_of(rules) == FITS) return at_least(0, by_any <= spare);
    // No candidate merges fewer than two, so a guess that merges fewer is best.
    return at_least(least_of_guess(COST, n, n - min(by_any, by_candidate - 1)), by_any <= 1);
}
