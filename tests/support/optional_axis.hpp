// A case's axis, which may be `None`.
#pragma once

#include "arrays.hpp"

#include <optional>

using maybe_int = std::optional<std::int64_t>;

inline da::detail::optional_axis axis_or_none(maybe_int axis) {
  return axis ? da::detail::optional_axis(*axis) : da::_;
}
