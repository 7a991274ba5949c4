// Cuts arrays into slices of a few megabytes, so that files stream through little memory.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/io/elements.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

namespace devarray::detail {

inline constexpr int64_t file_chunk_bytes = int64_t{1} << 22;

/// The longest slice of at most a chunk that starts at element `start` in C order, which is 0 or
/// the end of an earlier chunk.
inline std::vector<subscript> chunk_at(const dims& shape, int64_t start, int64_t itemsize) {
  const int64_t most = file_chunk_bytes / itemsize;
  std::vector<subscript> chunk;
  int64_t inner = product(shape);
  for (const int64_t extent : shape) {
    inner /= extent;
    const int64_t index = start / inner % extent;
    if (inner <= most) {
      chunk.emplace_back(slice(index, index + (most / inner)));
      break;
    }
    chunk.emplace_back(index);
  }
  return chunk;
}

/// An array, a view or an expression whose type is known only at run time.
struct chunked_array {
  dtype type;
  dims shape;
  std::shared_ptr<const void> value;
  /// A chunk of `value`, contiguous on the device.
  region (*evaluate_chunk)(const void* value, const std::vector<subscript>& chunk);

  /// Sets `bytes` to the chunk that starts at an element.
  void download_chunk(int64_t start, std::string& bytes) const {
    const region chunk =
        evaluate_chunk(value.get(), chunk_at(shape, start, static_cast<int64_t>(itemsize(type))));
    bytes.resize(chunk.bytes());
    download(bytes.data(), chunk);
  }
};

template <class X>
using lazy_of = decltype(to_lazy(std::declval<const X&>()));

template <class X>
region evaluate_chunk_of(const void* value, const std::vector<subscript>& chunk) {
  auto part = *static_cast<const lazy_of<X>*>(value);
  rearrange(part.operands, part.shape, [&](const layout& of) { return subscripted(of, chunk); });
  if constexpr (is_owner<X>) {
    return part.operands[0]->source();
  } else {
    if constexpr (is_view<X>) {
      const region& source = part.operands[0]->source();
      if (is_contiguous(source.shape(), source.elements.strides)) return source;
    }
    return evaluate(part);
  }
}

template <array_like X>
chunked_array in_chunks(const X& x) {
  static_assert(numeric<value_type_t<X>>, "a file holds numbers: extract them with da::vectorize");
  return {dtype_of<value_type_t<X>>(), x.shape(), std::make_shared<lazy_of<X>>(to_lazy(x)),
          evaluate_chunk_of<X>};
}

}  // namespace devarray::detail
