// The exceptions. A message names the operation and the values.
#pragma once

#include <devarray/core/traits.hpp>

#include <cstddef>
#include <sstream>
#include <stdexcept>
#include <string>

namespace devarray {

/// The base of every exception that devarray throws.
struct error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Shapes that do not broadcast, join or reshape.
struct shape_error : error {
  using error::error;
};

/// An index or an axis out of range.
struct index_error : error {
  using error::error;
};

/// An argument whose value the operation cannot take.
struct value_error : error {
  using error::error;
};

/// A kernel launch that the device cannot run.
struct launch_error : error {
  using error::error;
};

/// An allocation that failed even after the caches were emptied.
struct out_of_memory : error {
  using error::error;
};

/// No usable device, or a failure that the device or a vendor's library reported.
struct device_error : error {
  using error::error;
};

/// A singular, indefinite or non-converging problem.
struct linalg_error : error {
  using error::error;
};

/// A file that cannot be read or written.
struct io_error : error {
  using error::error;
};

}  // namespace devarray

namespace devarray::detail {

/// Throws an `Error` whose message is the parts, streamed one after another.
template <class Error, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  (message << ... << parts);
  throw Error(message.str());
}

}  // namespace devarray::detail
