// error: <devarray/sort.hpp>
#include <devarray/array.hpp>

int main() { devarray::sort(devarray::zeros({3})); }
