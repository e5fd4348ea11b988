namespace mesh {

volatile int passes;

template <typename T> struct Cell {
    T level;
    void raise(T by) {
        level = by; // frame 0
    }
};

__attribute__((noipa)) static void split(Cell<int> *cell, int by) {
    cell->raise(by); // frame 1
}

__attribute__((noipa)) void refine(Cell<int> *cell, int by) {
    split(cell, by); // frame 2
    passes = 1;
}

} // namespace mesh

int main(int argc, char **) {
    mesh::refine(nullptr, argc); // frame 3
    return mesh::passes;
}
