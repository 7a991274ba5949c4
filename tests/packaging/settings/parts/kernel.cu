// A .cu file, which the host back end compiles as C++.
int from_cu_file() { return 4; }
