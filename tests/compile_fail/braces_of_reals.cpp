// error: write da::array
// only: host
#include <devarray/math.hpp>

namespace da = devarray;

int main() { da::maximum(da::arange(2), {0.5, 1.5}); }
