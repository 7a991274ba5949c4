// error: <devarray/reduce.hpp>
#include <devarray/array.hpp>

int main() { devarray::zeros({3}).sum(0); }
