// Cuts arrays into slices of a few megabytes, so that files stream through little memory.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/io/elements.hpp>

#include <memory>
#include <string>
#include <vector>

namespace devarray::detail {

inline constexpr int64_t file_chunk_bytes = int64_t{1} << 22;

/// The longest slice of at most a chunk that starts at element `start` in C order, which is 0 or
/// the end of an earlier chunk.
std::vector<subscript> chunk_at(const dims& shape, int64_t start, int64_t itemsize);

/// An array, a view or an expression whose type is known only at run time.
struct chunked_array {
  dtype type;
  dims shape;
  std::shared_ptr<const void> value;
  /// A chunk of `value`, contiguous on the device.
  region (*evaluate_chunk)(const void* value, const std::vector<subscript>& chunk);

  /// Sets `bytes` to the elements of a slice.
  void download_part(const std::vector<subscript>& part, std::string& bytes) const;

  /// Sets `bytes` to the chunk that starts at an element.
  void download_chunk(int64_t start, std::string& bytes) const;

  /// Hands over the bytes of each chunk in turn, which `take` may change.
  void for_each_chunk(function_ref<void(std::string& bytes)> take) const;
};

template <class X>
using lazy_of = decltype(to_lazy(std::declval<const X&>()));

template <class X>
region evaluate_chunk_of(const void* value, const std::vector<subscript>& chunk) {
  auto part = *static_cast<const lazy_of<X>*>(value);
  rearrange(part.operands, part.shape, [&](const layout& of) { return subscripted(of, chunk); });
  if constexpr (is_owner<X> || is_view<X>) {
    const region& source = part.operands[0]->source();
    if (is_contiguous(source.shape(), source.elements.strides)) return source;
  }
  return evaluate(part);
}

template <array_like X>
chunked_array in_chunks(const X& x) {
  static_assert(numeric<value_type_t<X>>, "a file holds numbers: extract them with da::vectorize");
  return {dtype_of<value_type_t<X>>(), x.shape(), std::make_shared<lazy_of<X>>(to_lazy(x)),
          evaluate_chunk_of<X>};
}

template <class T>
void require_numpy_type() {
  static_assert(!std::is_same_v<T, bfloat16>,
                "NumPy has no bfloat16: save x.astype<float>(), which loses nothing");
}

template <array_like X>
chunked_array savable(const X& x) {
  require_numpy_type<value_type_t<X>>();
  return in_chunks(x);
}

struct named_chunks {
  std::string name;
  chunked_array array;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/chunks.ipp>
#endif
