// Views of memory that belongs to someone else.
#pragma once

#include <devarray/array/views.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace devarray::detail {

/// Foreign memory, as its owner describes it.
struct foreign_array {
  const void* first;
  dims shape;
  dims strides;
  int64_t itemsize;
  int64_t alignment;
  bool is_writable;
};

/// The offsets of the elements from the first. Throws if they do not describe an array.
inline offset_range checked_offsets(std::string_view operation, const foreign_array& array) {
  const auto refuse = [&](const char* reason) {
    fail<value_error>(operation, ": the strides ", array.strides, " of shape ", array.shape,
                      reason);
  };
  int64_t reach = array.itemsize;
  for (int axis = 0; axis < array.shape.rank(); ++axis) {
    if (array.shape[axis] == 1) continue;
    const int64_t stride = array.strides[axis];
    const int64_t most = (INT64_MAX - reach) / array.itemsize / (array.shape[axis] - 1);
    if (stride > most || stride < -most) refuse(" reach past 2^63 bytes");
    reach += std::abs(stride) * array.itemsize * (array.shape[axis] - 1);
  }
  const layout elements{array.shape, array.strides};
  const offset_range range = offsets_of(elements);
  if (array.is_writable &&
      (without_repeats(elements).shape != array.shape || range.count() < elements.size())) {
    refuse(" repeat elements, which only a view of const elements may");
  }
  return range;
}

/// A region on foreign memory that is ready on the current stream. `make_lender(queue)` is called
/// last, and not at all for an empty array.
template <class MakeLender>
region foreign_region(std::string_view operation, foreign_array array,
                      const MakeLender& make_lender) {
  if (array.strides.rank() != array.shape.rank()) {
    fail<shape_error>(operation, ": the strides ", array.strides, " do not fit shape ",
                      array.shape);
  }
  if (checked_size(array.shape, static_cast<std::size_t>(array.itemsize)) == 0) {
    return {nullptr, array.itemsize, contiguous_layout(array.shape)};
  }
  if (array.first == nullptr)
    fail<value_error>(operation, ": a null pointer for shape ", array.shape);
  if (reinterpret_cast<std::uintptr_t>(array.first) % static_cast<std::size_t>(array.alignment) !=
      0) {
    fail<value_error>(operation, ": the address ", array.first, " is not a multiple of ",
                      array.alignment, ", as the element type needs");
  }
  const offset_range range = checked_offsets(operation, array);
  for (int axis = 0; axis < array.shape.rank(); ++axis) {
    if (array.shape[axis] == 1) array.strides[axis] = 1;  // Producers put anything there.
  }
  const std::optional<int> device = device::device_of_memory(array.first);
  if (!device) {
    fail<value_error>(operation, ": the address ", array.first,
                      " is not in device memory: copy host data with da::to_device");
  }
  const device_switch on(*device);
  const queue_ref& home = is_recording() ? active_recorder->outer_queue() : current_queue();
  if (home->device != *device) forbid_recording(operation, "a graph has one device");
  auto* const first = static_cast<std::byte*>(const_cast<void*>(array.first));  // NOLINT(*-cast)
  const allocation memory{first + (range.low * array.itemsize), range.count() * array.itemsize,
                          home};
  region borrowed{storage_ref::adopt(new storage(memory, make_lender(home))),
                  array.itemsize,
                  {array.shape, array.strides, -range.low}};
  borrowed.buffer->expose();
  return borrowed;
}

template <class T>
foreign_array describe_foreign(const void* first, const dims& shape, const dims& strides) {
  return {first, shape, strides, sizeof(T), alignof(T), !std::is_const_v<T>};
}

/// `T` as a view holds it: `std::complex` becomes `da::complex`.
template <class T>
using borrowed_t =
    std::conditional_t<std::is_const_v<T>, const device_type_t<std::remove_const_t<T>>,
                       device_type_t<std::remove_const_t<T>>>;

/// Hands the memory back on the stream that it was borrowed on.
class stream_lender final : public lender {
 public:
  explicit stream_lender(queue_ref origin) : origin_(std::move(origin)) {}
  void end_loan(const queue& last) override { follow(last, *origin_); }

 private:
  queue_ref origin_;
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// A view of device memory that it does not own, and that is ready on the current stream. Strides
/// are in elements, and may be negative. The memory must outlive the view and the work on it.
template <class T>
device_view<detail::borrowed_t<T>> borrow(T* first, const dims& shape, const dims& strides) {
  using element = detail::borrowed_t<T>;
  return detail::view_of<element>(detail::foreign_region(
      "borrow", detail::describe_foreign<element>(first, shape, strides),
      [](const detail::queue_ref& on) { return std::make_unique<detail::stream_lender>(on); }));
}

/// The same for contiguous memory in C order.
template <class T>
device_view<detail::borrowed_t<T>> borrow(T* first, const dims& shape) {
  detail::checked_size(shape, sizeof(T));
  return borrow(first, shape, detail::contiguous_layout(shape).strides);
}

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::detail {

/// The memory of `x` for another library to use; an expression is evaluated. If that library may
/// write, live expressions move to a copy first.
template <bool IsWritten, array_like X>
region lent_region(X&& x) {
  if constexpr (IsWritten && stored<X>) {
    const region target = access::region_of(x(ellipsis));
    if (target.buffer) target.buffer->expose();
    preserve_readers(target);
    return target;
  } else {
    const region source = access::region_of(readable(x)(ellipsis));
    if (source.buffer) source.buffer->expose();
    return source;
  }
}

}  // namespace devarray::detail
