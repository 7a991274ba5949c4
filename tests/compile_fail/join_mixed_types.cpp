// error: std::forward_as_tuple
#include <devarray/shape/joining.hpp>

namespace da = devarray;

int main() { da::vstack({da::zeros<short>({3}), da::zeros<float>({3})}); }
