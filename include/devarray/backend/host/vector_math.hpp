// Maths functions over a tile of values, for those that compilers do not vectorise.
#pragma once

#include <devarray/core/config.hpp>

namespace devarray::detail::backend {

/// Where an operation has an array routine, a specialisation with
/// `static void run(const Op&, int count, Result* out, const Args*... in)`.
template <class Op, class... Args>
struct tile_routine {};

}  // namespace devarray::detail::backend
