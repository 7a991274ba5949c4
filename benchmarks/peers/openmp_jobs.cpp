// Hand-written OpenMP loops: the copy that sets the limit on the host, and a * b + c.
#include "host_result.hpp"

#include <omp.h>

namespace {

using floats = buffer<float>;

job copy(inputs given) {
  return fills(floats(given[0].size()), [source = floats(given[0])](const floats& to) {
    const float* const from = source.data();
    const int parts = omp_get_max_threads();
#pragma omp parallel for
    for (int part = 0; part < parts; ++part) {
      const std::int64_t first = to.size() * part / parts;
      std::copy(from + first, from + (to.size() * (part + 1) / parts), to.data() + first);
    }
  });
}

job multiply_add(inputs given) {
  const std::vector<floats> in(given.begin(), given.end());
  return fills(floats(given[0].size()), [=](const floats& result) {
    const float* const a = in[0].data();
    const float* const b = in[1].data();
    const float* const c = in[2].data();
    float* const y = result.data();
    const std::int64_t n = result.size();
#pragma omp parallel for simd
    for (std::int64_t i = 0; i < n; ++i) y[i] = (a[i] * b[i]) + c[i];
  });
}

const job_list listed{{"copy", copy}, {"a * b + c", multiply_add}};

}  // namespace
