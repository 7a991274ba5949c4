// What NVIDIA's libraries do on some GPUs and releases. The functions here stand between devarray
// and those libraries, to watch the calls and to play the faults.
#include <devarray/backend/cuda/reflectors.hpp>
#include <devarray/backend/cuda/select.hpp>
#include <devarray/fft.hpp>
#include <devarray/graph.hpp>
#include <devarray/linalg.hpp>
#include <devarray/math.hpp>

#include "support/arrays.hpp"

#include <cublas_v2.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <span>
#include <vector>

namespace {

namespace backend = da::detail::backend;
using da::_;
using da::detail::device::check;

int calls_under_capture = 0;
int strided_products = 0;
bool spoils_jacobi = false;

void note_capture() {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(da::current_stream().native(), &status), "asking");
  calls_under_capture += status == cudaStreamCaptureStatusNone ? 0 : 1;
}

template <class Function>
Function* next(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

da::device_array<double> scattered(const da::dims& shape) {
  doubles all(static_cast<std::size_t>(da::detail::product(shape)));
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = std::sin(static_cast<double>(i * i));
  return da::to_device(all, shape);
}

double largest_difference(const doubles& a, const doubles& b) {
  REQUIRE(a.size() == b.size());
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    largest = std::isnan(a[i] - b[i]) ? INFINITY : std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates) {
  note_capture();
  return next(::cufftSetAutoAllocation, __func__)(plan, allocates);
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  note_capture();
  return next(::cusolverDnSetStream, __func__)(handle, stream);
}

cusolverStatus_t cusolverDnDgesvdjBatched(cusolverDnHandle_t handle, cusolverEigMode_t mode, int m,
                                          int n, double* a, int lda, double* s, double* u, int ldu,
                                          double* v, int ldv, double* work, int size, int* status,
                                          gesvdjInfo_t settings, int count) {
  const cusolverStatus_t result = next(::cusolverDnDgesvdjBatched, __func__)(
      handle, mode, m, n, a, lda, s, u, ldu, v, ldv, work, size, status, settings, count);
  if (!spoils_jacobi) return result;
  cudaStream_t stream = da::current_stream().native();
  const auto values = static_cast<std::size_t>(n);
  check(cudaMemsetAsync(status + 1, 1, sizeof(int), stream), "spoiling");
  check(cudaMemsetAsync(s + n, 0, values * sizeof(double), stream), "spoiling");
  check(cudaMemsetAsync(v + (n * n), 0, values * values * sizeof(double), stream), "spoiling");
  return result;
}

cublasStatus_t cublasGemmStridedBatchedEx_64(
    cublasHandle_t handle, cublasOperation_t on_a, cublasOperation_t on_b, int64_t m, int64_t n,
    int64_t k, const void* alpha, const void* a, cudaDataType a_type, int64_t lda, long long a_step,
    const void* b, cudaDataType b_type, int64_t ldb, long long b_step, const void* beta, void* c,
    cudaDataType c_type, int64_t ldc, long long c_step, int64_t count, cublasComputeType_t compute,
    cublasGemmAlgo_t algorithm) {
  ++strided_products;
  return next(::cublasGemmStridedBatchedEx_64, __func__)(
      handle, on_a, on_b, m, n, k, alpha, a, a_type, lda, a_step, b, b_type, ldb, b_step, beta, c,
      c_type, ldc, c_step, count, compute, algorithm);
}
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

TEST_CASE("a first FFT of a large prime length is planned outside the graph's capture") {
  for (const std::int64_t length : {131, 2 * 137}) {
    da::fft::clear_plan_cache();
    calls_under_capture = 0;
    auto signal = da::zeros({length});
    auto spectrum = da::empty<da::complex<double>>({(length / 2) + 1});
    const da::graph step([&] {
      signal(1) += 1.;
      spectrum(_) = da::fft::rfft(signal);
    });
    CHECK(calls_under_capture == 0);
    for (const double height : {1., 2.}) {
      step.launch();
      const auto expected =
          std::polar(height, -10 * std::numbers::pi / static_cast<double>(length));
      CHECK(std::abs(values(spectrum)[5] - expected) < 1e-13);
    }
  }
}

TEST_CASE("a graph calls cuSOLVER at each launch, outside the capture") {
  calls_under_capture = 0;
  auto a = da::to_device(doubles{1, 2, 3, 4}, {2, 2});
  auto determinant = da::empty({});
  const auto tall = scattered({100, 50});
  auto product = da::empty({100, 50});
  const da::graph step([&] {
    a += 1.;
    a += a;
    determinant(da::ellipsis) = da::linalg::det(a);
    const auto [q, r] = da::linalg::qr(tall);
    product(_) = da::matmul(q, r);
  });
  for (const double expected : {-8., -32.}) {
    step.launch();
    CHECK(std::abs(determinant.item() - expected) < 1e-12);
    CHECK(largest_difference(values(product), values(tall)) < 1e-13);
  }
  CHECK(calls_under_capture == 0);
}

TEST_CASE("the user's own capture refuses what it cannot hold") {
  const da::stream stream;
  const da::stream_scope on(stream);
  const auto a = scattered({2, 2});
  const auto signal = scattered({139});
  da::linalg::det(a);  // Leaves its temporaries in the pool, so that the capture allocates nothing.
  da::fft::rfft(signal);
  da::fft::clear_plan_cache();
  check(cudaStreamBeginCapture(stream.native(), cudaStreamCaptureModeRelaxed), "capturing");
  CHECK_THROWS_AS(da::linalg::det(a), da::launch_error);
  CHECK_THROWS_AS(da::fft::rfft(signal), da::launch_error);
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(stream.native(), &graph), "capturing");
  check(cudaGraphDestroy(graph), "destroying");
}

TEST_CASE("a matrix on which Jacobi's method fails is decomposed the other way") {
  const auto a = scattered({3, 5, 4});
  const doubles expected = values(da::linalg::svdvals(a));
  spoils_jacobi = true;
  const auto [u, s, vh] = da::linalg::svd(a, {.full_matrices = false});
  const doubles alone = values(da::linalg::svdvals(a));
  spoils_jacobi = false;
  CHECK(largest_difference(values(s), expected) < 1e-13);
  CHECK(largest_difference(alone, expected) < 1e-13);
  CHECK(largest_difference(values(da::matmul(u * s(_, da::newaxis), vh)), values(a)) < 1e-13);
}

TEST_CASE("Q for matrices too tall for cuSOLVER is the one that it would give") {
  using T = da::complex<double>;
  for (const std::int64_t reflectors : {4, 6}) {
    auto ours = scattered({6, 9, 2});
    auto scales = da::empty({reflectors, 2});
    const auto stack = [](auto& of, std::int64_t rows, std::int64_t columns) {
      return da::detail::column_major<T>{da::detail::foreign(of.data()), 1, rows, columns};
    };
    backend::lapack<T>::qr(stack(ours, 9, reflectors), stack(scales, reflectors, 1));
    da::device_array theirs = ours.copy();
    backend::lapack<T>::expand_q(stack(theirs, 9, 6), stack(scales, reflectors, 1));
    backend::expand_reflectors(stack(ours, 9, 6), stack(scales, reflectors, 1).data, reflectors);
    CHECK(largest_difference(values(ours), values(theirs)) < 1e-14);
  }
}

TEST_CASE("QR of a matrix with 17 million rows", "[.slow]") {
  const auto a = da::sin(da::square(da::arange(34e6))).reshape({17'000'000, 2}).eval();
  const auto [q, r] = da::linalg::qr(a);
  CHECK(largest_difference(values(da::matmul(q, r)), values(a)) < 1e-10);
  CHECK(largest_difference(values(da::matmul(q.transpose(), q)), {1, 0, 0, 1}) < 1e-10);
}

TEST_CASE("a complex eigenvalue with no partner reads no column but its own") {
  double packed[] = {NAN, 3, NAN};
  for (const double imaginary : {1e-320, -1e-320}) {
    const da::complex<double> value(0, imaginary);
    da::complex<double> vector;
    da::detail::unpack_eigenvectors<double>{{packed + 1, 1, 1, 1}, &value, {&vector, 1, 1, 1}}(0, 0,
                                                                                               0);
    CHECK(vector == da::complex<double>(3));
  }
}

TEST_CASE("interleaved matrices are a strided batch only before Blackwell", "[interleaved]") {
  const auto a = scattered({4, 3, 5}).transpose({1, 0, 2});
  const auto b = scattered({3, 5, 2});
  const doubles expected = values(da::matmul(a.copy(), b));
  strided_products = 0;
  CHECK(largest_difference(values(da::matmul(a, b)), expected) < 1e-14);
  int major = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0), "asking");
  CHECK(strided_products == (major < 10 ? 1 : 0));
}

TEST_CASE("a stream's device is found without CUDA 12.8", "[probe]") {
  for (int device = 0; device < da::device_count(); ++device) {
    const da::stream theirs = [&] {
      const da::device_scope on(device);
      return da::stream();
    }();
    int found = -1;
    CHECK(da::detail::device::probe_stream_device(theirs.native(), &found) == cudaSuccess);
    CHECK(found == device);
    CHECK(da::current_device().index == 0);
    CHECK(cudaGetLastError() == cudaSuccess);
  }
}
