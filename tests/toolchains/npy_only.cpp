// A program that reads and writes only .npy files, and so must link without libzip.
#include <devarray/io.hpp>

#include <cstdio>

namespace da = devarray;

int main() {
  da::save("npy_only.npy", da::zeros<float>({2, 3}));
  const bool is_whole = da::load<float>("npy_only.npy").size() == 6;
  return std::remove("npy_only.npy") == 0 && is_whole ? 0 : 1;
}
