/* Optimised, the store is its function's first instruction: one byte back is another function. */
volatile int sweeps;

static inline void store(double *cell, double value) {
    *cell = value; /* frame 0 */
}

__attribute__((noinline)) void relax(double *grid, double value) {
    store(grid, value); /* frame 1 */
}

/* The instruction after each call belongs to the next line. */
__attribute__((noinline)) void sweep(double *grid, double value) {
    relax(grid, value); /* frame 2 */
    sweeps++;
}
