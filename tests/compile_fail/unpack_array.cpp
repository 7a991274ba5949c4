// error: call_unstack
// only: host
#include <devarray/array.hpp>

int main() { auto [a, b] = devarray::zeros({2}); }
