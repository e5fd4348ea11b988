extern volatile int sweeps;
void sweep(double *grid, double value);

double *volatile grid;

int main(int argc, char **argv) {
#ifdef EDITED
    for (int i = 0; i < argc; i++) sweeps += argv[i][0];
#endif
    sweep(grid, argc); /* frame 3 */
    return sweeps;
}
