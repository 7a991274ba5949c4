// The jobs that have budgets of their own, at ordinary and awkward shapes, and CUB's forms of them.
#include "budgets.hpp"

#include <devarray/indexing.hpp>
#include <devarray/reduce.hpp>
#include <devarray/scan.hpp>
#include <devarray/sort.hpp>
#include <devarray/statistics.hpp>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>
#include <cub/device/device_for.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

#include <algorithm>

using da::_;
using da::dims;
using da::slice;
using std::int64_t;

namespace {

constexpr int size = 1 << 19;

/// Gives arrays of any shape that begin on a sector, or one element past it.
class inputs {
 public:
  da::device_view<const float> of(const dims& shape, int start = 0) const {
    return values_(slice(start, start + da::detail::product(shape))).reshape(shape);
  }

  /// Calls `visit(name, array)` on both.
  template <class Visit>
  void at_both_starts(const std::string& job, const dims& shape, const Visit& visit) const {
    visit(text(job, " of ", shape), of(shape));
    visit(text(job, " of ", shape, ", misaligned"), of(shape, 1));
  }

 private:
  da::device_array<float> values_ = uniform_values(3 * size);
};

/// Shapes to reduce or scan along the middle axis.
std::vector<dims> middle_axes() {
  std::vector<dims> shapes;
  for (const int length : {2, 3, 8, 10, 17, 29, 32, 64, 129, 1000, 1024, 1025, 4099}) {
    shapes.push_back({size / 2 / length, length, 1});
  }
  for (const int length : {2, 3, 5, 9, 12, 17, 100})
    shapes.push_back({1, length, (size / 2 / length) | 1});
  for (const int width : {1, 3, 32, 33, 129, 257, 701}) shapes.push_back({1, size / width, width});
  shapes.insert(
      shapes.end(),
      {{5, 100001, 1}, {30000, 3, 3}, {120, 17, 129}, {500, 2, 257}, {64, 64, 64}, {50, 1000, 5}});
  return shapes;
}

void trace_reductions(const inputs& given) {
  given.at_both_starts("sum", {size + 5}, [](const auto& name, const auto& x) {
    trace(name, x.size(), {11, 4.2, 0.3}, [&] { da::sum(x); });
  });
  given.at_both_starts("argmax", {size + 5}, [](const auto& name, const auto& x) {
    trace(name, x.size(), {30, 4.2}, [&] { da::argmax(x); });
  });
  for (const dims& shape : middle_axes()) {
    const double least = 4 + (4 / static_cast<double>(shape[1]));
    given.at_both_starts("sums", shape, [&](const auto& name, const auto& x) {
      trace(name, x.size(), {30, 1.251 * least, 0.6}, [&] { da::sum(x, 1); });
    });
    given.at_both_starts("cumsum", shape, [&](const auto& name, const auto& x) {
      // Columns of 3 and of 5 leave a part of each thread's chunk empty.
      const bool fits_badly = shape[0] == 1 && (shape[1] == 3 || shape[1] == 5);
      trace(name, x.size(), {fits_badly ? 45. : 40., 12.6, 1.25}, [&] { da::cumsum(x, 1); });
    });
  }
}

void trace_selections(const inputs& given) {
  given.at_both_starts("mask selection", {size + 5}, [](const auto& name, const auto& x) {
    const da::device_array stored = x > 0.5F;
    trace(name, x.size(), {45, 11}, [&] { x(x > 0.5F).eval(); });
    trace(name + ", stored", x.size(), {45, 11}, [&] { x(stored).eval(); });
  });
  given.at_both_starts("histogram", {size + 5}, [](const auto& name, const auto& x) {
    trace(name, x.size(), {40, 9}, [&] { da::histogram(x, 256); });
  });
  for (const int length : {8, 32, 100, 101, 1001}) {
    const int rows = size / 2 / length;
    const da::device_array picks = (given.of({rows}) * rows).astype<int64_t>();
    const auto x = given.of({rows, length});
    x(picks).eval();  // The indices are checked once.
    trace(text("gathering rows of ", x.shape()), x.size(), {40, 9.5}, [&] { x(picks).eval(); });
  }
}

void trace_orders(const inputs& given) {
  const auto rows_of = [&](int length) {
    return given.of({std::max(size / 8 / length, 1), length}, length % 2);
  };
  for (const int length : {2, 17, 129, 513, 1000, 1024}) {
    const auto x = rows_of(length);
    trace(text("sorting rows of ", x.shape()), x.size(), {450, 8.5}, [&] { da::sort(x); });
  }
  for (const int length : {9, 33, 129, 256, 400, 1025, 4096, 8193, 70001, size}) {
    const auto x = rows_of(length);
    const double instructions = length == 129 ? 122 : 120;  // Those rows are sorted as 256 keys.
    trace(text("median of ", x.shape()), x.size(), {instructions, 21, 1.5},
          [&] { da::median(x, 1); });
    trace(text("quantile of ", x.shape()), x.size(), {instructions, 21, 1.5},
          [&] { da::quantile(x, 0.9, 1); });
    trace(text("partition of ", x.shape()), x.size(), {instructions, 21},
          [&] { da::partition(x, length / 3); });
  }
}

void trace_slices(const inputs& given) {
  const slice inner(1, -1);
  for (const dims& shape : {dims{512, 512}, dims{701, 701}, dims{4001, 67}}) {
    const auto a = given.of(shape);
    trace(text("stencil of ", shape), a(inner, inner).size(), {48, shape[1] < 100 ? 31.5 : 28.9},
          [&] {
            (a(inner, inner) + a(slice(-2), inner) + a(slice(2, _), inner) + a(inner, slice(-2)) +
             a(inner, slice(2, _)))
                .eval();
          });
  }
  const auto x = given.of({size});
  trace("a[1:] + a[:-1]", size, {48, 13.01}, [&] { (x(slice(1, _)) + x(slice(-1))).eval(); });
}

/// Runs `call(work, bytes)`, which has no budget, with its work area ready.
void trace_cub(const std::string& name, int64_t elements,
               const std::function<cudaError_t(void*, std::size_t&)>& call) {
  std::size_t bytes = 0;
  da::detail::device::check(call(nullptr, bytes), name);
  auto work = da::empty<char>({bytes + 1});
  between_marks([&] { da::detail::device::check(call(work.data(), bytes), name); });
  std::cout << "CUB: " << name << '\t' << elements << '\n';
}

struct times {
  int factor;
  DEVARRAY_FN int operator()(int index) const { return index * factor; }
};

struct is_over_half {
  DEVARRAY_FN bool operator()(float x) const { return x > 0.5F; }
};

struct gather_element {
  const float* from;
  const int64_t* picks;
  float* to;
  int length;
  DEVARRAY_FN void operator()(int i) const {
    to[i] = from[(picks[i / length] * length) + (i % length)];
  }
};

struct stencil_element {
  const float* from;
  float* to;
  int side;
  DEVARRAY_FN void operator()(int i) const {
    const float* const at = from + (((i / (side - 2)) + 1) * side) + (i % (side - 2)) + 1;
    to[i] = at[0] + at[-side] + at[side] + at[-1] + at[1];
  }
};

__global__ void sort_rows_of_1024(const float* from, float* to) {
  using sorter = cub::BlockRadixSort<float, 128, 8>;
  __shared__ sorter::TempStorage storage;
  float keys[8];
  cub::LoadDirectStriped<128>(static_cast<int>(threadIdx.x), from + (blockIdx.x * 1024), keys);
  sorter(storage).SortBlockedToStriped(keys);
  cub::StoreDirectStriped<128>(static_cast<int>(threadIdx.x), to + (blockIdx.x * 1024), keys);
}

#define TRACE_CUB(name, elements, function, ...)                  \
  trace_cub(name, elements, [&](void* work, std::size_t& bytes) { \
    return cub::function(work, bytes, __VA_ARGS__);               \
  })

void trace_cub_forms(const inputs& given) {
  const float* const in = given.of({size}).data();
  auto results = da::empty<float>({size});
  auto numbers = da::empty<int64_t>({256});
  float* const out = results.data();
  int* const counts = reinterpret_cast<int*>(numbers.data());
  TRACE_CUB("sum", size, DeviceReduce::Sum, in, out, size);
  TRACE_CUB("argmax", size, DeviceReduce::ArgMax, in, out, numbers.data(), size);
  for (const int length : {29, 1024}) {
    const auto starts =
        thrust::make_transform_iterator(thrust::counting_iterator<int>(0), times{length});
    TRACE_CUB(text("sums of rows of ", length), 512 * length, DeviceSegmentedReduce::Sum, in, out,
              512, starts, starts + 1);
  }
  TRACE_CUB("cumsum", size, DeviceScan::InclusiveSum, in, out, size);
  TRACE_CUB("mask selection", size, DeviceSelect::If, in, out, counts, size, is_over_half{});
  TRACE_CUB("histogram with a range", size, DeviceHistogram::HistogramEven, in, counts, 257, 0.F,
            1.F, size);
  TRACE_CUB("median, by sorting", size / 4, DeviceRadixSort::SortKeys, in, out, size / 4);
  const da::device_array picks = (given.of({size / 32}) * (size / 32)).astype<int64_t>();
  TRACE_CUB("gathering rows of 32", size, DeviceFor::Bulk, size,
            gather_element{in, picks.data(), out, 32});
  TRACE_CUB("stencil", 510 * 510, DeviceFor::Bulk, 510 * 510, stencil_element{in, out, 512});
  trace_cub("sorting rows of 1024", 64 * 1024, [&](void* work, std::size_t& /*bytes*/) {
    if (work != nullptr) sort_rows_of_1024<<<64, 128>>>(in, out);
    return cudaGetLastError();
  });
}

}  // namespace

int main() try {
  const inputs given;
  trace_reductions(given);
  trace_selections(given);
  trace_orders(given);
  trace_slices(given);
  trace_cub_forms(given);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
