// Minima and maxima over a box, a footprint or a structure with heights.
#pragma once

#include <devarray/ndimage/keys.hpp>
#include <devarray/ndimage/running.hpp>
#include <devarray/ndimage/taps.hpp>

#include <limits>

namespace devarray::detail::image {

/// Covers each run in a footprint's rows with two stretches whose length is a power of two: one
/// from its start, and one up to its end. A tap's weight is the power, and the list is sorted by
/// it.
struct run_candidates {
  footprint_reader footprint;

  DEVARRAY_FN int levels() const {
    return highest_set_bit(static_cast<std::uint32_t>(footprint.layout.row_length())) + 1;
  }

  DEVARRAY_FN bool operator()(int64_t i, tap<int>& found) const {
    const tap_layout& layout = footprint.layout;
    const auto level = static_cast<int>(i / layout.count);
    const auto index = static_cast<int>(i - (int64_t{level} * layout.count));
    if (!footprint.has(index)) return false;
    const int column = index % layout.row_length();
    const auto has = [&](int step) {
      return column + step >= 0 && column + step < layout.row_length() &&
             footprint.has(index + step);
    };
    const bool is_start = !has(-1);
    if (!is_start && has(1)) return false;
    int length = 1;
    while (has(is_start ? length : -length)) ++length;
    if (length >> level != 1 || (!is_start && length == 1 << level)) return false;
    found = {layout.offset(is_start ? index : index + 1 - (1 << level)), level};
    return true;
  }
};

/// The work grows with the number of runs in the footprint, not with its area.
template <class Key>
struct footprint_maximum {
  static constexpr int buffers = 3;

  tap_pointers<int> list;
  int step;

  DEVARRAY_FN static Key larger(Key a, Key b) { return a < b ? b : a; }

  DEVARRAY_FN const Key* operator()(team members, const tile<Key>& in) const {
    const int count = list.summary->count;
    Key* const results = in.buffer(2);
    if (count == 0) fill_buffer(members, in.span, results, Key{0});
    int level = 0;
    int next = 0;
    while (next < count) {
      const Key* const from = in.buffer(level % 2);  // The maxima of stretches of 2^level.
      if (list.taps[next].weight > level) {
        const Key* const second = from + (step << level);
        Key* const to = in.buffer(++level % 2);
        members.each_simd(in.elements - ((step << level) - step),
                          [=](int p) { to[p] = larger(from[p], second[p]); });
        continue;
      }
      // Four at a time. Repeating a tap does no harm.
      const Key* group[4];
      const Key* const so_far = next == 0 ? from + list.taps[0].offset : results;
      unrolled<4>([&](int i) {
        if (next < count && list.taps[next].weight == level) ++next;
        group[i] = from + list.taps[next - 1].offset;
      });
      members.each_simd(in.span, [=](int p) {
        results[p] = larger(larger(larger(group[0][p], group[1][p]), so_far[p]),
                            larger(group[2][p], group[3][p]));
      });
    }
    return results;
  }
};

/// The highest key under a footprint, for any number of images of one shape that is not empty.
template <class Bits>
class footprint_extremes {
 public:
  footprint_extremes(const window& of, const key_reader<Bits>& reader, const flag_array& footprint)
      : plan_(plan_tiles(of, {footprint_maximum<Bits>::buffers * int64_t{sizeof(Bits)}})),
        reader_(reader),
        list_(runs_of({{plan_.taps, footprint.flags()}})) {}

  region operator()(const region& input) const {
    return filtered(input, plan_, reader_,
                    footprint_maximum<Bits>{list_.pointers(), plan_.taps.row_step()},
                    key_writer<Bits>{reader_.code});
  }

 private:
  static tap_list<int> runs_of(const dependent_t<run_candidates, Bits>& candidates) {
    const int64_t count = candidates.footprint.layout.count;
    return list_taps<int>(candidates, count * candidates.levels(), count);
  }

  tile_plan plan_;
  key_reader<Bits> reader_;
  tap_list<int> list_;
};

template <class Bits>
region box_extremes(region image, const window& whole, const key_reader<Bits>& reader) {
  for (const int64_t axis : whole.passes()) {
    image = running_pass<false>(image, whole.along(axis), reader, key_writer<Bits>{reader.code});
  }
  return image;
}

template <class T>
region flat_extremes(const region& input, const window& of, const flag_array& footprint,
                     bool is_maximum) {
  const auto reader = keys_of<T>(of, !is_maximum);
  if (footprint) count_members(of, footprint);
  if (!input.buffer) return allocate_region(of.shape, sizeof(T));
  if (!footprint) return box_extremes(input, of, reader);
  return footprint_extremes(of, reader, footprint)(input);
}

template <array_like X>
auto extreme_filtered(std::string_view name, const X& x, const neighbourhood& given,
                      const ndimage::filter_options& options, bool is_maximum) {
  using T = value_type_t<X>;
  const window of = window::of_neighbourhood(name, x.shape(), options, given);
  return adopt<T>(flat_extremes<T>(packed<T>(x), of, given.footprint, is_maximum));
}

/// The most of value + height, or with a sign of −1 the least of value − height.
template <class Value>
struct raised_extreme {
  static constexpr int buffers = 2;
  static constexpr Value lowest = -std::numeric_limits<Value>::infinity();

  tap_pointers<Value> list;
  Value sign;

  DEVARRAY_FN const Value* operator()(team members, const tile<Value>& in) const {
    const Value* const values = in.values;
    Value* const results = in.buffer(1);
    const Value factor = sign;
    const auto keep_higher = [=](Value highest, int p, tap<Value> at) {
      const Value raised = ((values + at.offset)[p] * factor) + at.weight;
      return raised > highest || is_nan(raised) ? raised : highest;
    };
    fill_buffer(members, in.span, results, Value{lowest});
    fold_taps(members, in.span, results, keep_higher, list.taps, list.taps + list.summary->count);
    members.each_simd(in.span, [=](int p) { results[p] = (results[p] * factor) + 0; });
    return results;
  }
};

template <class T>
region raised_extremes(const region& input, const window& of, const flag_array& footprint,
                       const real_array& heights, bool is_maximum) {
  using value = work_t<T, T>;
  using filter = raised_extreme<value>;
  count_members(of, footprint);
  if (!input.buffer) return allocate_region(of.shape, sizeof(T));
  const tile_plan plan = plan_tiles(of, {filter::buffers * int64_t{sizeof(value)}});
  const weighted_candidates<value> candidates{
      {plan.taps, footprint.flags()}, heights.reader(), false};
  const auto list = list_taps<value>(candidates, plan.taps.count, plan.taps.count);
  return filtered(input, plan, number_reader<T, value>(of.cval),
                  filter{list.pointers(), is_maximum ? value{1} : value{-1}},
                  saturating_writer<T>{});
}

enum class morphing : std::uint8_t { erosion, dilation, opening, closing };

/// Applies `step(image, dilates)` once or twice.
template <class Step>
region morphed(const region& input, morphing how, const Step& step) {
  const bool dilates_first = how == morphing::dilation || how == morphing::closing;
  region result = step(input, dilates_first);
  return how == morphing::opening || how == morphing::closing ? step(result, !dilates_first)
                                                              : result;
}

template <array_like X>
auto grey_morphed(std::string_view name, const X& x, const neighbourhood& given,
                  const ndimage::grey_options& options, morphing how) {
  using T = value_type_t<X>;
  const window of = window::of_grey(name, x.shape(), options, given);
  return adopt<T>(morphed(packed<T>(x), how, [&](const region& image, bool dilates) {
    const window turned = dilates ? of.reversed() : of;
    return options.structure
               ? raised_extremes<T>(image, turned, given.footprint, options.structure, dilates)
               : flat_extremes<T>(image, turned, given.footprint, dilates);
  }));
}

}  // namespace devarray::detail::image
