// The exceptions. A message names the operation and the values. They are visible outside a shared
// library, so that its callers can catch them.
#pragma once

#include <devarray/core/traits.hpp>

#include <cstddef>
#include <initializer_list>
#include <ostream>
#include <stdexcept>
#include <string>

namespace devarray {

/// The base of every exception that devarray throws.
struct [[gnu::visibility("default")]] error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Shapes that do not broadcast, join or reshape.
struct [[gnu::visibility("default")]] shape_error : error {
  using error::error;
};

/// An index or an axis out of range.
struct [[gnu::visibility("default")]] index_error : error {
  using error::error;
};

/// An argument whose value the operation cannot take.
struct [[gnu::visibility("default")]] value_error : error {
  using error::error;
};

/// A kernel launch that the device cannot run.
struct [[gnu::visibility("default")]] launch_error : error {
  using error::error;
};

/// An allocation that failed even after the caches were emptied.
struct [[gnu::visibility("default")]] out_of_memory : error {
  using error::error;
};

/// No usable device, or a failure that the device or a vendor's library reported.
struct [[gnu::visibility("default")]] device_error : error {
  using error::error;
};

/// A singular, indefinite or non-converging problem.
struct [[gnu::visibility("default")]] linalg_error : error {
  using error::error;
};

/// A file that cannot be read or written.
struct [[gnu::visibility("default")]] io_error : error {
  using error::error;
};

}  // namespace devarray

namespace devarray::detail {

/// Anything that can be streamed, by reference, so that joining such parts is compiled once.
struct message_part {
  const void* value;
  void (*print)(std::ostream& out, const void* value);
};

template <class T>
void print_part(std::ostream& out, const void* value) {
  out << *static_cast<const T*>(value);
}
void print_text(std::ostream& out, const void* text);

template <class T>
[[gnu::always_inline]] inline message_part part_of(const T& value) {
  if constexpr (std::is_array_v<T>) {
    return {static_cast<const char*>(value), print_text};
  } else if constexpr (std::is_function_v<T>) {  // Such as std::hex.
    return {reinterpret_cast<const void*>(&value), [](std::ostream& out, const void* function) {
              out << reinterpret_cast<T*>(const_cast<void*>(function));  // NOLINT(*-cast)
            }};
  } else {
    return {static_cast<const void*>(&value), print_part<T>};
  }
}

/// The parts, streamed one after another, whatever the program's locale.
std::string joined(std::initializer_list<message_part> parts);

template <class Error>
[[noreturn, gnu::cold, gnu::noinline]] void throw_joined(
    std::initializer_list<message_part> parts) {
  throw Error(joined(parts));
}

/// Throws an `Error` whose message is the parts.
template <class Error, class... Parts>
[[noreturn, gnu::always_inline]] inline void fail(const Parts&... parts) {
  throw_joined<Error>({part_of(parts)...});
}

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/core/error.ipp>
#endif
