// Work for linalg_trace.py: each part runs warm, between a start mark and a stop mark.
#include <devarray/linalg.hpp>

#include <cuda_profiler_api.h>

namespace da = devarray;

namespace {

template <class Work>
void marked(const Work& work) {
  work();
  da::synchronize();
  cudaProfilerStart();
  work();
  cudaProfilerStop();
}

/// Whether a warm product can be recorded in a CUDA graph, which then computes it from new values.
bool replays(const da::dims& a_shape, const da::dims& b_shape) {
  const da::stream own;
  const da::stream_scope on(own);
  auto a = da::ones<float>(a_shape);
  const auto b = da::ones<float>(b_shape);
  auto c = da::matmul(a, b);
  c(da::_) = da::matmul(a, b);

  const auto check = [](cudaError_t status) { da::detail::device::check(status, "graph"); };
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  check(cudaStreamBeginCapture(own.native(), cudaStreamCaptureModeGlobal));
  c(da::_) = da::matmul(a, b);
  check(cudaStreamEndCapture(own.native(), &graph));
  check(cudaGraphInstantiate(&instance, graph));
  a(da::_) = 2;
  check(cudaGraphLaunch(instance, own.native()));
  const auto found = c.copy_to_host();
  check(cudaGraphExecDestroy(instance));
  check(cudaGraphDestroy(graph));
  const auto expected = static_cast<float>(2 * a_shape.back());
  return std::ranges::all_of(found, [&](float value) { return value == expected; });
}

}  // namespace

int main() {
  const auto large = da::zeros<float>({1024, 1024});
  marked([&] { da::matmul(large, large.transpose()); });

  const da::device_array<float> small = da::broadcast_to(da::eye<float>(3), {10000, 3, 3});
  marked([&] { da::matmul(small, small); });
  marked([&] { da::matmul(small.reshape({100, 100, 3, 3}), small(da::slice(0, 100))); });
  marked([&] { da::linalg::solve(small, small); });
  marked([&] { da::linalg::det(small); });
  marked([&] { da::linalg::cholesky(small); });
  marked([&] { da::linalg::qr(small); });
  marked([&] { da::linalg::eigh(small); });
  marked([&] { da::linalg::svd(small); });
  da::synchronize();

  return replays({8, 6}, {6, 4}) && replays({2, 1, 4, 6}, {3, 6, 4}) ? 0 : 1;
}
