// The bodies of loading.hpp.
#pragma once

#include <devarray/io/loading.hpp>
#include <devarray/io/number_format.hpp>

#include <algorithm>
#include <utility>

namespace devarray::detail {

DEVARRAY_COLD void check_stored_shape(const std::string& context, const dims& shape) {
  try {
    checked_size(shape, sizeof(std::complex<double>));
  } catch (const shape_error& cause) {
    fail<io_error>(context, ": ", cause.what());
  }
}

DEVARRAY_COLD array_loader::array_loader(std::string context, dtype stored, const dims& shape,
                                         const load_target& target)
    : context_(std::move(context)), stored_(stored), target_(target) {
  if (stored.kind > target.type.kind) {
    fail<io_error>(context_, ": cannot load ", dtype_name(stored), " as ", dtype_name(target.type),
                   ": load it as it is, and convert with astype");
  }
  array_ = allocate_region(shape, static_cast<int64_t>(itemsize(target.type)));
}

DEVARRAY_INLINE int64_t array_loader::widest_item() const {
  return std::max(array_.itemsize, static_cast<int64_t>(itemsize(stored_)));
}

DEVARRAY_INLINE void array_loader::put(const layout& part, const char* stored) {
  const region place = array_.with(part);
  if (stored_ != target_.type) {
    converted_.resize(place.bytes());
    const int64_t valid = target_.convert(stored_, stored, part.size(), converted_.data());
    if (valid < part.size()) {
      const char* const value = stored + (static_cast<std::size_t>(valid) * itemsize(stored_));
      fail<io_error>(context_, ": the value ", number_format("").text_of(stored_, value),
                     " is out of range for ", dtype_name(target_.type), ": load the file as ",
                     dtype_name(stored_));
    }
    stored = converted_.data();
  }
  if (is_contiguous(part.shape, part.strides)) return upload(place, stored);
  const region packed = allocate_region(part.shape, array_.itemsize);
  upload(packed, stored);
  target_.copy(place, packed);
}

}  // namespace devarray::detail
