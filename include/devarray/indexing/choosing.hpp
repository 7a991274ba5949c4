// Building an array out of several, by conditions or by numbers.
#pragma once

#include <devarray/indexing/choices.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// For each element, the choice of the first condition that holds, or else `otherwise`.
/// Each list is in braces, a range of arrays, or a tuple, which may hold scalars. Two tuples fuse
/// to one pass.
template <class Conditions = detail::braced_conditions, class Choices = detail::braced_choices,
          class Default = int>
auto select(const Conditions& condlist, const Choices& choicelist, const Default& otherwise = 0) {
  using T = typename detail::choice_type<Choices, Default>::type;
  return detail::selected<T>(condlist, choicelist, otherwise);
}
template <class Conditions = detail::braced_conditions, detail::scalar S, class Default = int>
auto select(const Conditions& condlist, std::initializer_list<S> choicelist,
            const Default& otherwise = 0) {
  using T = detail::common_t<detail::promotion::none, S, Default>;
  const auto choices = [&] {
    const detail::recording_pause is_constant;
    return array<T>(detail::nested_list<T>::of(choicelist));
  }();
  return select(condlist, unstack(choices), otherwise);
}

/// For each element, the choice whose number is in `indices`. Waits to check them.
/// The choices are a tuple or a range, as in `select`, or lie along the first axis of one array.
template <class Indices, class Choices>
auto choose(const Indices& indices, const Choices& choices, index_options options = {}) {
  const detail::operation_scope named("choose");
  return detail::chosen(indices, detail::stacked_choices(choices), options.mode);
}

}  // namespace devarray::inline DEVARRAY_ABI
