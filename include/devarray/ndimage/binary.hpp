// Binary morphology and labelling: erosion is a minimum of bools, and a dilation that goes on until
// nothing changes is a search for components.
#pragma once

#include <devarray/array/operators.hpp>
#include <devarray/ndimage/components.hpp>
#include <devarray/ndimage/extremes.hpp>
#include <devarray/reduce/functions.hpp>

#include <algorithm>
#include <bit>

namespace devarray::detail::image {

struct within_steps {
  int64_t connectivity;
  int rank;

  DEVARRAY_FN bool operator()(int64_t index) const {
    int steps = 0;
    for (int axis = 0; axis < rank; ++axis, index /= 3) steps += index % 3 != 1 ? 1 : 0;
    return steps <= connectivity;
  }
};

template <class Bool>
device_array<Bool> binary_structure(int rank, int64_t connectivity) {
  return fuse(dependent_t<within_steps, Bool>{connectivity, rank},
              flat_indices(dims::filled(rank, 3)));
}

/// A structure, and where it lies. By default it is the nearest neighbours along each axis.
template <class Bool>
struct placed_structure {
  bool is_default;
  flag_array flags;
  window of;

  placed_structure(std::string_view name, const dims& shape, const flag_array& given,
                   const ndimage::filter_options& options)
      : is_default(!given),
        flags(given ? given
                    : binary_structure<Bool>(options.axes.resolve(name, shape.rank()).rank(), 1)),
        of(given ? window::of_array(name, shape, options, "a structure", given.shape())
                 : window(name, shape, options, 3)) {}

  /// Whether each element is a neighbour of its neighbours, and if asked for, of itself.
  /// Waits for the device, unless the structure is the default.
  bool is_mutual(bool needs_centre) const {
    if (of.before != of.reversed().before) return false;
    if (is_default) return true;
    const std::vector<unsigned char> set = flags.on_host();
    return std::equal(set.begin(), set.end(), set.rbegin()) &&
           (!needs_centre || set[set.size() / 2] != 0);
  }

  device_array<Bool> seeded(const region& cells) const {
    return with_components(of, flags, cells, [](const auto& found) { return found.seeded(); });
  }

  template <class Label>
  auto labelled(const region& cells) const {
    return with_components(of, flags, cells,
                           [](const auto& found) { return found.template labelled<Label>(); });
  }
};

/// Elements that have the value `spreads` are seeds, and others are members where they may change.
struct spreading_cell {
  bool spreads;

  DEVARRAY_FN std::uint8_t operator()(bool value, bool may_change) const {
    return value == spreads ? cell::seed : (may_change ? cell::member : cell::empty);
  }
};

struct member_unless_zero {
  template <class T>
  DEVARRAY_FN std::uint8_t operator()(T value) const {
    return convert<bool>(value) ? cell::member : cell::empty;
  }
};

struct changed_where_allowed {
  DEVARRAY_FN bool operator()(bool may_change, bool next, bool old) const {
    return may_change ? next : old;
  }
};

/// Erosion or dilation of an image that is not empty.
template <class Bool>
class binary_stepper {
 public:
  binary_stepper(const placed_structure<Bool>& structure, const flag_array& mask, bool dilates)
      : structure_(structure), mask_(mask), dilates_(dilates) {}

  region run(const region& input, int64_t iterations) const {
    if (iterations < 1 && structure_.is_mutual(true)) return flooded(input);
    const window of = dilates_ ? structure_.of.reversed() : structure_.of;
    const footprint_extremes step(of, keys_of<Bool>(of, !dilates_), structure_.flags);
    region image = input;
    region earlier =
        input;  // From the last power of two steps, so that any cycle comes back to it.
    for (std::uint64_t done = 1;; ++done) {
      region next = step(image);
      if (mask_) {
        next = evaluate(to_lazy(
            fuse(changed_where_allowed{}, viewed(mask_.held()), viewed(next), viewed(image))));
      }
      if (std::cmp_equal(done, iterations)) return next;
      const bool looks = iterations < 1 || (done % steps_between_waits == 0 && !is_recording());
      if (looks && are_equal(next, image)) return next;
      if (iterations < 1 && are_equal(next, earlier)) {
        fail<value_error>(of.name, ": with iterations = ", iterations,
                          " it would never end, since the image repeats itself by step ", done);
      }
      image = std::move(next);
      if (iterations < 1 && std::has_single_bit(done)) earlier = image;
    }
  }

 private:
  static constexpr std::uint64_t steps_between_waits = 64;

  static device_view<const Bool> viewed(const region& flags) { return view_of<const Bool>(flags); }

  static bool are_equal(const region& a, const region& b) {
    return !devarray::any(viewed(a) != viewed(b)).item();
  }

  region flooded(const region& input) const {
    const window& of = structure_.of;
    const device_view<const Bool> may_change =
        mask_ ? viewed(mask_.held()) : readable(full<Bool>({}, true));
    const bool border_spreads = (of.cval != 0) == dilates_;
    const device_array<Bool> reached =
        structure_.seeded(cells_of(of, fuse(spreading_cell{dilates_}, viewed(input), may_change),
                                   border_spreads ? cell::seed : cell::empty));
    return dilates_ ? access::region_of(reached) : evaluate(to_lazy(!reached));
  }

  const placed_structure<Bool>& structure_;
  const flag_array& mask_;
  bool dilates_;
};

template <array_like X>
device_array<bool> binary_morphed(std::string_view name, const X& x, const flag_array& given,
                                  const ndimage::binary_options& options, morphing how) {
  using Bool = dependent_t<bool, X>;
  const operation_scope named(name);
  const placed_structure<Bool> structure(
      name, x.shape(), given,
      {mode::constant, options.border_value != 0, options.origin, options.axes});
  if (options.mask && options.mask.shape() != x.shape()) {
    fail<shape_error>(name, ": a mask of shape ", options.mask.shape(), " does not match shape ",
                      x.shape());
  }
  if (x.size() == 0) return empty<bool>(x.shape());
  return adopt<bool>(morphed(packed<bool>(x), how, [&](const region& image, bool dilates) {
    return binary_stepper<Bool>(structure, options.mask, dilates).run(image, options.iterations);
  }));
}

/// All is filled but the background that the outside reaches.
template <array_like X>
device_array<bool> holes_filled(const X& x, const flag_array& given,
                                const ndimage::fill_holes_options& options) {
  using Bool = dependent_t<bool, X>;
  constexpr std::string_view name = "binary_fill_holes";
  require_real<value_type_t<X>>();
  const operation_scope named(name);
  const placed_structure<Bool> structure(name, x.shape(), given,
                                         {mode::constant, 1, options.origin, options.axes});
  if (x.size() == 0) return empty<bool>(x.shape());
  const device_array<Bool> background = !view_of<const Bool>(packed<bool>(x));
  if (structure.is_mutual(false)) {
    return !structure.seeded(
        cells_of(structure.of, fuse(member_unless_zero{}, background), cell::seed));
  }
  const flag_array mask(background);
  const region nothing = access::region_of(zeros<bool>(x.shape()));
  return !view_of<const Bool>(binary_stepper<Bool>(structure, mask, true).run(nothing, 0));
}

template <class Label, array_like X>
std::pair<device_array<Label>, int64_t> labelled(const X& x, const flag_array& given) {
  static_assert(std::integral<Label> && !std::same_as<Label, bool>, "labels are integers");
  require_real<value_type_t<X>>();
  const operation_scope named("label");
  const placed_structure<dependent_t<bool, X>> structure("label", x.shape(), given, {});
  if (structure.of.size != dims::filled(x.ndim(), 3)) {
    fail<shape_error>("label: a structure has 3 elements along each axis, not ", given.shape());
  }
  if (!structure.is_mutual(false)) {
    fail<value_error>("label: the structure, of shape ", given.shape(),
                      ", is not symmetric about its centre");
  }
  if (x.size() == 0) return {empty<Label>(x.shape()), 0};
  auto result = structure.template labelled<Label>(
      cells_of(structure.of, fuse(member_unless_zero{}, x), cell::empty));
  if (!fits<Label>(result.second)) {
    fail<value_error>("label: ", result.second, " features do not fit ", dtype_name<Label>(),
                      ": name a wider type, as in label<int64_t>(...)");
  }
  return result;
}

}  // namespace devarray::detail::image
