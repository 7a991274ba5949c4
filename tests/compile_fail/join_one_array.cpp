// error: write {a, b + 1}
#include <devarray/shape/joining.hpp>

namespace da = devarray;

int main() { return da::concatenate(da::zeros({3})).ndim(); }
