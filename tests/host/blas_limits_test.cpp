// CBLAS takes 32-bit sizes. With a small limit in their place, small products are split as well.
#include "support/catch.hpp"

#include <devarray/backend/host/cblas.hpp>

#include <numeric>
#include <vector>

using devarray::detail::gemm_factor;

TEST_CASE("products past the limit are split") {
  constexpr int m = 5;
  constexpr int k = 11;
  constexpr int n = 7;
  std::vector<double> data(200);
  std::iota(data.begin(), data.end(), -90);
  const double* const x = data.data();
  for (const int limit : {1, 3, 6, 8, 11}) {
    for (const gemm_factor& a : {gemm_factor{m, k, k, 1, {}}, {m, k, 1, m, {}}}) {
      for (const gemm_factor& b : {gemm_factor{k, n, n, 1, {}}, {k, n, 1, k, {}}}) {
        std::vector<double> expected;
        for (int i = 0; i < m * n; ++i) {
          expected.push_back(0);
          for (int l = 0; l < k; ++l) {
            expected.back() += x[(i / n * a.row_stride) + (l * a.column_stride)] *
                               x[(l * b.row_stride) + (i % n * b.column_stride)];
          }
        }
        std::vector<double> found(expected.size(), 77);
        devarray::detail::backend::cblas_product<double>{a, b, n, false, limit}(x, x, found.data());
        CAPTURE(limit, a.row_stride, b.row_stride);
        CHECK(found == expected);
      }
    }
  }
}
