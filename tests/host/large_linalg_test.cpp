// Matrices of `float` whose sizes are past the integers that a `float` holds.
#include "support/arrays.hpp"

#include <devarray/linalg.hpp>

#include <algorithm>

TEST_CASE("a workspace is large enough though LAPACK reports its size in a float") {
  const floats eigenvalues = values(da::linalg::eigh(da::eye<float>(2895)).eigenvalues);
  CHECK(std::count(eigenvalues.begin(), eigenvalues.end(), 1.0F) == 2895);
}

TEST_CASE("many rows do not raise the threshold over every singular value") {
  const auto ones = da::ones<float>({1 << 23, 1});
  CHECK(values(da::linalg::lstsq(ones, ones(da::_, 0) * 5).x) == floats{5});
  CHECK(da::linalg::matrix_rank(ones).item() == 1);
}
