// Built with libstdc++'s checked containers, which are larger than the plain ones.
#include <devarray/array.hpp>

#include <vector>

bool transfers_work() {
  const std::vector<int> values{1, 2, 3};
  std::vector<int> found(3);
  devarray::to_device(values).copy_to_host(found);
  return found == values;
}
