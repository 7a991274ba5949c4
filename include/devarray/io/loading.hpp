// Fills an array from a file of any format, converting the stored type a piece at a time.
#pragma once

#include <devarray/io/chunks.hpp>

#include <cstring>
#include <string>

namespace devarray::detail {

/// Deflate spends at least two bits on a run of 258 bytes.
inline constexpr std::uint32_t best_deflate_ratio = 1032;

/// Whether a conversion within a kind, or to a higher one, did no more than round.
template <class To, class From>
bool is_in_range(To converted, From stored) {
  if constexpr (can_cast_safely<From, To>) {
    return true;
  } else if constexpr (std::integral<To>) {
    return fits<To>(stored);
  } else {
    const auto to = convert<std::complex<double>>(converted);
    const auto from = convert<std::complex<double>>(stored);
    return std::isinf(to.real()) == std::isinf(from.real()) &&
           std::isinf(to.imag()) == std::isinf(from.imag());
  }
}

/// Converts stored elements to `T`, up to the first that it cannot hold. Returns their count.
template <class T>
int64_t convert_stored(dtype type, const char* stored, int64_t count, char* out) {
  int64_t done = 0;
  for_each_stored_type([&]<class Stored>(Stored value) {
    if constexpr (can_cast_same_kind<Stored, T>) {
      if (type != dtype_of<Stored>()) return;
      int64_t i = 0;
      for (const char* from = stored; i < count; ++i, from += sizeof value) {
        std::memcpy(static_cast<void*>(&value), from, sizeof value);
        const auto converted = convert<host_type_t<T>>(value);
        if (!is_in_range(converted, value)) break;
        std::memcpy(out + (i * int64_t{sizeof converted}), &converted, sizeof converted);
      }
      done = i;
    }
  });
  return done;
}

/// All that reading needs to know of the element type that was asked for.
struct load_target {
  dtype type;
  int64_t (*convert)(dtype type, const char* stored, int64_t count, char* out);
  void (*copy)(const region& to, const region& from);
};

template <class T>
dtype file_dtype() {
  static_assert(
      numeric<T>,
      "a file holds numbers: load it as bool, an integer, a floating type or da::complex");
  return dtype_of<T>();
}

template <class T>
load_target load_target_for() {
  return {file_dtype<T>(), convert_stored<T>,
          [](const region& to, const region& from) { store(to, lazy_input<T>(from)); }};
}

/// Refuses a shape whose bytes would overflow, whatever type it is loaded as.
void check_stored_shape(const std::string& context, const dims& shape);

class array_loader {
 public:
  /// Allocates the array, so first make sure that the file holds it.
  array_loader(std::string context, dtype stored, const dims& shape, const load_target& target);

  const region& array() const { return array_; }

  /// The larger of a stored and a loaded element, by which to size the pieces.
  int64_t widest_item() const;

  /// Sets a part of the array to elements of the stored type, which are in the part's C order.
  void put(const layout& part, const char* stored);

 private:
  std::string context_;
  dtype stored_;
  load_target target_;
  region array_;
  std::string converted_;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/loading.ipp>
#endif
