// CUB's forms of the jobs, with their work areas and outputs allocated beforehand.
#include "device_result.hpp"

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

namespace {

/// The job `algorithm(work, work_bytes, in, out, n)`.
template <class In, class Out = In, class Algorithm>
job with_cub(const plain_array& given, int64_t results, const Algorithm& algorithm) {
  const auto in = uploaded<In>(given);
  const auto n = static_cast<int>(given.size());
  std::size_t needed = 0;
  check(algorithm(nullptr, needed, in.get(), static_cast<Out*>(nullptr), n));
  const auto work = allocated<char>(static_cast<int64_t>(needed) + 1);
  return fills<Out>(results, [=](Out* out) {
    std::size_t bytes = needed;
    check(algorithm(work.get(), bytes, in.get(), out, n));
  });
}

/// Keeps `count` values of a job's result, from `first` on.
job part_of(job whole, int64_t first, int64_t count) {
  whole.run_for_results = [=, all = whole.run_for_results] {
    const plain_array found = all()[0];
    plain_array part(found.type, {count});
    const int64_t item = std::ssize(found.bytes) / found.size();
    std::copy_n(found.bytes.begin() + (first * item), part.bytes.size(), part.bytes.begin());
    return std::vector{part};
  };
  return whole;
}

struct row_start {
  int length;
  __host__ __device__ int operator()(int row) const { return row * length; }
};

struct row_of {
  int length;
  __host__ __device__ int operator()(int element) const { return element / length; }
};

template <class Function>
auto along_rows(const plain_array& matrix) {
  const Function function{static_cast<int>(matrix.shape[1])};
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), function);
}

struct is_over_half {
  __device__ bool operator()(float x) const { return x > 0.5F; }
};

job sum(inputs x) {
  return with_cub<float>(x[0], 1, [](auto&&... a) { return cub::DeviceReduce::Sum(a...); });
}

/// What `DeviceReduce::ArgMax` does, whose arguments differ between releases. The index comes
/// first.
job argmax(inputs x) {
  const auto find = [](void* work, std::size_t& bytes, const float* in, int* out, int n) {
    using pair = cub::KeyValuePair<int, float>;
    return cub::DeviceReduce::Reduce(work, bytes, cub::ArgIndexInputIterator<const float*, int>(in),
                                     reinterpret_cast<pair*>(out), n, cub::ArgMax(), pair(0, -1));
  };
  return part_of(with_cub<float, int>(x[0], 2, find), 0, 1);
}

job row_sums(inputs x) {
  const auto starts = along_rows<row_start>(x[0]);
  const auto rows = static_cast<int>(x[0].shape[0]);
  return with_cub<float>(x[0], rows, [=](void* work, auto& bytes, auto in, auto out, int) {
    return cub::DeviceSegmentedReduce::Sum(work, bytes, in, out, rows, starts, starts + 1);
  });
}

template <class T>
job cumsum(inputs x) {
  return with_cub<T>(x[0], x[0].size(),
                     [](auto&&... a) { return cub::DeviceScan::InclusiveSum(a...); });
}

job row_cumsums(inputs x) {
  const auto keys = along_rows<row_of>(x[0]);
  return with_cub<float>(x[0], x[0].size(), [=](void* work, auto& bytes, auto in, auto out, int n) {
    return cub::DeviceScan::InclusiveSumByKey(work, bytes, keys, in, out, n);
  });
}

job selection(inputs x) {
  const auto* const values = x[0].values<float>();
  const auto kept = std::count_if(values, values + x[0].size(), [](float v) { return v > 0.5F; });
  const auto count = allocated<int>(1);
  return with_cub<float>(x[0], kept, [=](void* work, auto& bytes, auto in, auto out, int n) {
    return cub::DeviceSelect::If(work, bytes, in, out, count.get(), n, is_over_half());
  });
}

job histogram(inputs x) {
  return with_cub<float, int>(x[0], 256, [](void* work, auto& bytes, auto in, auto out, int n) {
    return cub::DeviceHistogram::HistogramEven(work, bytes, in, out, 257, 0.F, 1.F, n);
  });
}

job sort(inputs x) {
  return with_cub<float>(x[0], x[0].size(),
                         [](auto&&... a) { return cub::DeviceRadixSort::SortKeys(a...); });
}

job row_sorts(inputs x) {
  const auto starts = along_rows<row_start>(x[0]);
  const auto rows = static_cast<int>(x[0].shape[0]);
  return with_cub<float>(x[0], x[0].size(), [=](void* work, auto& bytes, auto in, auto out, int n) {
    return cub::DeviceSegmentedRadixSort::SortKeys(work, bytes, in, out, n, rows, starts,
                                                   starts + 1);
  });
}

/// CUB has no selection by rank, so it sorts.
job partition(inputs x) { return part_of(sort(x), x[0].size() / 3, 1); }

const job_list listed{
    {"sum", sum},
    {"whole argmax", argmax},
    {"sum along axis 1", row_sums},
    {"sums of rows of 3", row_sums},
    {"sums of rows of 10", row_sums},
    {"sums of rows of 29", row_sums},
    {"cumsum", cumsum<double>},
    {"whole cumsum", cumsum<float>},
    {"cumsum of rows", row_cumsums},
    {"cumsum of rows of 10", row_cumsums},
    {"mask selection", selection},
    {"histogram, even bins", histogram},
    {"sort", sort},
    {"sort rows of 32", row_sorts},
    {"sort rows of 1024", row_sorts},
    {"whole partition", partition},
};

}  // namespace
