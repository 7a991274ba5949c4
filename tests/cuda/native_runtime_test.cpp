// Beside CUDA itself: users' streams and memory, mdspan, NVTX and faults.
#include "support/arrays.hpp"

#include <devarray/graph.hpp>
#include <devarray/indexing.hpp>
#include <devarray/interop.hpp>
#include <devarray/kernel.hpp>
#include <devarray/reduce.hpp>
#include <devarray/runtime.hpp>
#include <devarray/sort.hpp>

#include <nvtx3/nvToolsExt.h>

#include <cuda/std/mdspan>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace {

std::vector<std::string> ranges;
int open_ranges = 0;

int push_range(nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* range) {
  if (range->messageType == NVTX_MESSAGE_TYPE_ASCII) ranges.emplace_back(range->message.ascii);
  return open_ranges++;
}

int pop_range(nvtxDomainHandle_t /*domain*/) { return --open_ranges; }

int attach_profiler(NvtxGetExportTableFunc_t table_of) {
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  static_cast<const NvtxExportTableCallbacks*>(table_of(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size);
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push_range);
  *table[NVTX_CBID_CORE2_DomainRangePop] = reinterpret_cast<NvtxFunctionPointer>(pop_range);
  return 1;
}

// This program is its own profiler.
[[maybe_unused]] const auto profiler = InitializeInjectionNvtx2_fnptr = attach_profiler;

__global__ void add_ten(double* x) { x[threadIdx.x] += 10; }

struct store_far_away {
  DEVARRAY_FN void operator()(std::int64_t /*i*/, double* x) const { x[std::int64_t{1} << 40] = 0; }
};

struct count_bytes {
  DEVARRAY_FN void operator()(std::int64_t i, std::uint8_t* x) const {
    da::atomic_add(x + (i % 5), 1);
  }
};

/// Holds up a stream until it is opened, or has waited for too long.
class gate {
 public:
  explicit gate(const da::stream& held) : held_(held) {
    cudaLaunchHostFunc(held.native(), [](void* self) { static_cast<gate*>(self)->hold(); }, this);
  }

  /// Whether it was still shut.
  bool open() {
    const bool was_shut = !is_open_.exchange(true);
    held_.synchronize();
    return was_shut;
  }

 private:
  void hold() {
    for (int tick = 0; tick < 10000 && !is_open_; ++tick) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    is_open_ = true;
  }

  da::stream held_;
  std::atomic<bool> is_open_ = false;
};

}  // namespace

TEST_CASE("a user's stream may be destroyed while arrays remember it") {
  cudaStream_t native = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&native, cudaStreamNonBlocking) == cudaSuccess);
  const auto read = da::ones({4});
  da::device_array<double> written;
  {
    const da::stream copy = [&] {
      const da::stream_scope on{da::stream(native)};
      return da::current_stream();
    }();
    CHECK(copy.native() == native);
    const da::stream_scope on(copy);
    written = read + da::ones({4});
    add_ten<<<1, 4, 0, native>>>(written.data());
  }
  REQUIRE(cudaStreamDestroy(native) == cudaSuccess);
  CHECK(values(written) == doubles(4, 12));
  da::release_memory();
  CHECK(da::stream(nullptr) == da::current_stream());
  CHECK_THROWS_AS(da::stream(cudaStreamPerThread), da::value_error);
}

TEST_CASE("using a transfer's array does not wait for what follows on its stream", "[overlap]") {
  const da::stream transfers;
  auto a = da::ones({4});
  a += a;  // Loading a kernel may wait for the whole device.
  auto pending = [&] {
    const da::stream_scope on(transfers);
    return std::pair(da::to_device_async(doubles(4, 3)), da::copy_to_host_async(a));
  }();
  gate later(transfers);
  a += pending.first;
  CHECK(values(a) == doubles(4, 5));
  CHECK(pending.second.get()[0] == 2);
  CHECK(later.open());
}

TEST_CASE("a graph takes in a user's launches on the current stream") {
  auto a = da::ones({4});
  const auto before = a + a;
  const da::graph add([&] { add_ten<<<1, 4, 0, da::current_stream().native()>>>(a.data()); });
  add.launch();
  add.launch();
  CHECK(values(a) == doubles(4, 21));
  CHECK(values(before) == doubles(4, 2));
}

TEST_CASE("pageable memory cannot be borrowed") {
  doubles pageable(4);
  CHECK(message_of<da::value_error>([&] {
          da::borrow(pageable.data(), {4});
        }).ends_with("is not in device memory: copy host data with da::to_device"));
}

TEST_CASE("mdspan goes both ways") {
  namespace stdx = cuda::std;
  using any_matrix = stdx::dextents<int, 2>;
  using strided = stdx::mdspan<const double, any_matrix, stdx::layout_stride>;
  using by_rows = stdx::mdspan<double, stdx::extents<int, stdx::dynamic_extent, 3>>;
  using by_columns = stdx::mdspan<double, any_matrix, stdx::layout_left>;
  auto a = da::arange(6.).reshape({2, 3});
  const auto before = a + a;
  add_ten<<<1, 6>>>(da::to_mdspan<by_rows>(a).data_handle());
  CHECK(values(before) == doubles{0, 2, 4, 6, 8, 10});
  const auto columns = da::to_mdspan<strided>(a(da::_, da::slice(1, da::_)));
  CHECK(columns.stride(0) == 3);
  CHECK(values(da::borrow(columns)) == doubles{11, 12, 14, 15});
  CHECK(da::borrow(da::to_mdspan<by_columns>(a.transpose())).strides() == da::dims{1, 3});
  CHECK_THROWS_AS(da::to_mdspan<by_columns>(a), da::value_error);
  CHECK_THROWS_AS(da::to_mdspan<by_rows>(a.transpose()), da::shape_error);
  CHECK_THROWS_AS(da::to_mdspan<by_rows>(a(0)), da::shape_error);
  CHECK_THROWS_AS(da::to_mdspan<strided>(a(da::slice(da::_, da::_, -1))), da::value_error);
}

TEST_CASE("an allocation ends on a whole word, for atomics on bytes") {
  auto counts = da::zeros<std::uint8_t>({5});
  da::for_each({10}, count_bytes{}, counts);
  CHECK(values(counts) == std::vector<std::uint8_t>(5, 2));
  std::uint32_t last_word = 0;
  CHECK(cudaMemcpy(&last_word, counts.data() + 4, 4, cudaMemcpyDeviceToHost) == cudaSuccess);
}

TEST_CASE("a profiler sees operations by name") {
  auto a = da::ones({4});
  ranges.clear();
  a += a;
  da::sum(a).item();
  CHECK(ranges == std::vector<std::string>{"elementwise", "sum", "item", "copy_to_host"});
  CHECK(open_ranges == 0);
}

TEST_CASE("a failure that the user has handled is not blamed on our next launch") {
  auto a = da::ones({4});
  void* memory = nullptr;
  REQUIRE(cudaMalloc(&memory, std::size_t{1} << 60U) == cudaErrorMemoryAllocation);
  a += a;
  CHECK(da::sum(a).item() == 8);
  CHECK(a(a > 1).size() == 4);
  CHECK(da::sort(da::linspace<float>(1, 0, 3000))(0).item() == 0);
  CHECK(cudaGetLastError() == cudaErrorMemoryAllocation);
}

TEST_CASE("a missing GPU, an old driver and another architecture each get advice") {
  const auto advice = [](cudaError_t status) {
    return message_of<da::device_error>([&] { da::detail::device::check(status, "sum"); });
  };
  CHECK(advice(cudaErrorNoDevice).ends_with("build with DEVARRAY_BACKEND=host"));
  CHECK(advice(cudaErrorInsufficientDriver).find("install a current") != std::string::npos);
  CHECK(advice(cudaErrorNoKernelImageForDevice).ends_with("add it to CMAKE_CUDA_ARCHITECTURES"));
}

// Each of the rest ends the use of the device, so it runs alone.
TEST_CASE("a GPU older than the program's architecture is named", "[.old_gpu]") {
  CHECK(message_of<da::device_error>([] { da::ones({4}); }).ends_with("CMAKE_CUDA_ARCHITECTURES"));
}

TEST_CASE("after a fault the next wait throws, and destructors stay quiet", "[.late_fault]") {
  static const auto outlives_main = da::ones({4});
  const da::stream own;
  const da::stream_scope on(own);
  auto a = da::ones({4});
  const da::graph add([&] { a += a; });
  const auto pending = da::copy_to_host_async(outlives_main);
  da::for_each({1}, store_far_away{}, a);
  CHECK_THROWS_AS(a.copy_to_host(), da::device_error);
  CHECK_THROWS_AS(da::sum(a).item(), da::device_error);
}

// With DEVARRAY_LAUNCH_BLOCKING set.
TEST_CASE("with blocking launches, a fault names its operation", "[.fault]") {
  auto a = da::ones({4});
  CHECK(message_of<da::device_error>([&] {
          da::for_each({1}, store_far_away{}, a);
        }).starts_with("for_each: an illegal memory access"));
}
