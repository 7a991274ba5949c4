// error: write_dot_item
#include <devarray/array.hpp>

int main() { return devarray::zeros({}) > 0 ? 1 : 0; }
