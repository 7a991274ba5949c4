// error: da::minimum_accumulate
#include <devarray/math.hpp>
#include <devarray/scan.hpp>

namespace da = devarray;

int main() { da::scan(da::zeros({3}), da::minimum); }
