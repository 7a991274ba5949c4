// The two functions that move data between host and device, and wait for it.
#pragma once

#include <devarray/array/lazy.hpp>

#include <iterator>

namespace devarray::detail {

/// Contiguous memory on the host, such as a `std::vector`, a `std::span` or a `host_array`.
template <class Range>
concept host_range = !array_like<Range> && requires(Range& range) {
  { std::data(range) + std::size(range) };
};

template <class Range>
using host_element_t = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

/// The element type of the array that a host range becomes.
template <class Range>
using uploaded_t = device_type_t<std::remove_const_t<host_element_t<Range>>>;

/// The same element type, counting `long` and `long long` alike.
template <class A, class B>
concept same_element = can_cast_safely<A, B> && can_cast_safely<B, A>;

template <class Range, class T>
concept writable_host_range_of = host_range<Range> && !std::is_const_v<host_element_t<Range>> &&
                                 same_element<uploaded_t<Range>, T>;

void count_transfer(const region& on_device, shared_number<int64_t>& byte_count);

/// Fills a contiguous region that no expression reads.
void upload(const region& to, const void* from);

/// Reads a contiguous region.
void download(void* to, const region& from);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/array/transfer.ipp>
#endif
