// error: std::tie
#include <devarray/shape/joining.hpp>

namespace da = devarray;

int main() { da::vstack({da::zeros({3}), da::zeros<int>({3})}); }
