// error: write .item()
#include <devarray/math.hpp>

namespace da = devarray;

int main() { da::nan_to_num(da::zeros({3}), {.nan = da::zeros({})}); }
