// Writes past the caches, which only large outputs on some processors get, with the limit lowered.
#include "support/sweeps.hpp"

#include <devarray/backend/host/streaming.hpp>

TEST_CASE("streamed writes fill exactly their elements") {
  const auto threshold = std::exchange(da::detail::backend::streaming_threshold(), 0);
  check_subtraction<float, float>({5003}, {5003});
  check_subtraction<float, float>({70, 1101}, {1101});
  check_subtraction<float, float>({33, 47}, {47});
  da::detail::backend::streaming_threshold() = threshold;
}
