// A scan as both back ends run it.
#pragma once

#include <devarray/plan/loop.hpp>

#include <array>

namespace devarray::detail {

/// The elements of `nest`, in C order, are `planes` matrices of `length` rows and `width` columns,
/// and the scan runs down each column. The output is contiguous.
struct scan_nest {
  loop_nest nest;
  int64_t planes;
  int64_t length;
  int64_t width;
};

/// The scan, in place, of the totals of the `segments` that each column of `first` was cut into.
class carrying_nest {
 public:
  carrying_nest(const scan_nest& first, std::byte* totals, int64_t itemsize, int64_t segments)
      : operands_{strided{totals, itemsize, 0, {1}}, strided{totals, itemsize, 0, {1}}},
        plan_{{{first.planes * segments * first.width}, operands_},
              first.planes,
              segments,
              first.width} {}
  carrying_nest(const carrying_nest&) = delete;
  carrying_nest& operator=(const carrying_nest&) = delete;
  ~carrying_nest() = default;

  const scan_nest& plan() const { return plan_; }

 private:
  std::array<strided, 2> operands_;
  scan_nest plan_;
};

/// The reducer for that scan: it takes and gives the accumulators of another.
template <class Reducer>
struct carrying : Reducer {
  using accumulator = typename Reducer::accumulator;
  using result_type = accumulator;
  using run_total = void;

  DEVARRAY_FN accumulator as_total(const accumulator& total) const { return total; }
  DEVARRAY_FN accumulator finish(const accumulator& total) const { return total; }
};

}  // namespace devarray::detail
