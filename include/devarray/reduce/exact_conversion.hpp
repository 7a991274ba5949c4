// Checking that an array's values survive a conversion.
#pragma once

#include <devarray/reduce/axes.hpp>
#include <devarray/reduce/reducers.hpp>

#include <string_view>

namespace devarray::detail {

template <class To>
struct converts_exactly_op {
  template <class From>
  DEVARRAY_FN bool operator()(From value) const {
    return converts_exactly<To>(value);
  }
};

/// Whether every value of `x` is a value of `To`. Waits for the device, unless the types settle it.
template <class To, array_like X>
bool all_convert_exactly([[maybe_unused]] std::string_view operation, [[maybe_unused]] const X& x) {
  if constexpr (holds_every<To, value_type_t<X>>) {
    return true;
  } else {
    const operation_scope named(operation);
    return reduction(operation, x.shape(), _)
        .run(truth_reducer<false>{}, fuse(converts_exactly_op<To>{}, x))
        .item();
  }
}

}  // namespace devarray::detail
