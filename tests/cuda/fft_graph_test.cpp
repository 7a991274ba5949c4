// Warm FFTs can be captured in a CUDA graph.
#include <devarray/fft.hpp>

#include "support/arrays.hpp"

TEST_CASE("a warm transform can be captured and replayed") {
  using da::detail::device::check;
  const da::stream stream;
  const da::stream_scope on(stream);
  auto signal = da::to_device(doubles{1, 2, 3, 4});
  auto back = da::empty({4});
  const auto round_trip = [&] { back(da::_) = da::fft::irfft(da::fft::rfft(signal)); };
  round_trip();

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  check(cudaStreamBeginCapture(stream.native(), cudaStreamCaptureModeGlobal), "capturing");
  round_trip();
  check(cudaStreamEndCapture(stream.native(), &graph), "capturing");
  check(cudaGraphInstantiate(&replay, graph), "instantiating");

  const doubles next{5, -6, 7, 8};
  da::detail::upload(da::detail::access::region_of(signal), next.data());
  check(cudaGraphLaunch(replay, stream.native()), "replaying");
  CHECK(values(back) == next);
  check(cudaGraphExecDestroy(replay), "destroying");
  check(cudaGraphDestroy(graph), "destroying");
}
