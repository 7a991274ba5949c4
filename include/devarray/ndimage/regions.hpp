// Totals, extremes, centres and bounding boxes of labelled regions.
#pragma once

#include <devarray/backend/groups.hpp>
#include <devarray/ndimage/keys.hpp>
#include <devarray/ndimage/label_groups.hpp>
#include <devarray/ndimage/tiles.hpp>
#include <devarray/reduce/functions.hpp>

#include <limits>
#include <vector>

namespace devarray::detail::image {

/// For reducers that do not ask where an element is.
struct placeless {
  DEVARRAY_FN int row(int64_t /*row*/) const { return 0; }
};

template <class T>
struct region_sum : placeless {
  struct accumulator {
    double sum;
    int64_t count;
  };

  const T* values;
  bool gives_mean;

  DEVARRAY_FN accumulator identity() const { return {0, 0}; }
  DEVARRAY_FN accumulator as_total(int /*row*/, int64_t /*column*/, int64_t i) const {
    return {convert<double>(values[i]), 1};
  }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return {a.sum + b.sum, a.count + b.count};
  }
  DEVARRAY_FN void finish(accumulator total, int64_t i, double* results) const {
    results[i] = gives_mean ? total.sum / static_cast<double>(total.count) : total.sum;
  }
};

/// The highest key, or with `inverted` set to all ones the lowest.
template <class Bits>
struct region_extreme : placeless {
  struct accumulator {
    Bits key;
    bool is_set;
  };

  const Bits* values;
  key_reader<Bits> reader;
  Bits inverted;

  DEVARRAY_FN accumulator identity() const { return {0, false}; }
  DEVARRAY_FN accumulator as_total(int /*row*/, int64_t /*column*/, int64_t i) const {
    return {static_cast<Bits>(reader(values[i]) ^ inverted), true};
  }
  DEVARRAY_FN accumulator combine(accumulator a, accumulator b) const {
    return {a.key < b.key ? b.key : a.key, a.is_set || b.is_set};
  }
  DEVARRAY_FN void finish(accumulator total, int64_t i, Bits* results) const {
    const key_writer<Bits> writer{reader.code};
    results[i] = total.is_set ? writer(static_cast<Bits>(total.key ^ inverted)) : Bits{0};
  }
};

/// The coordinates of elements along up to three axes. More axes take more passes.
struct three_axes {
  static constexpr int most = 3;

  struct place {
    int64_t at[most];
  };

  int rank;
  int first;
  int64_t rows_apart[most] = {};  ///< 0 for the last axis, and past it.
  int64_t extents[most] = {};
  int64_t column_mask[most] = {};  ///< All ones for the last axis.

  three_axes(const dims& shape, int first_axis) : rank(shape.rank()), first(first_axis) {
    for (int i = 0; i < most && first + i < rank; ++i) {
      extents[i] = shape[first + i];
      column_mask[i] = first + i == rank - 1 ? -1 : 0;
      rows_apart[i] = first + i == rank - 1 ? 0 : 1;
      for (int inner = first + i + 1; inner < rank - 1; ++inner) rows_apart[i] *= shape[inner];
    }
  }

  DEVARRAY_FN place row(int64_t index) const {
    place found{};
    unrolled<most>([&](int i) {
      if (rows_apart[i] != 0) found.at[i] = index / rows_apart[i] % extents[i];
    });
    return found;
  }

  DEVARRAY_FN int64_t coordinate(const place& of_row, int64_t column, int i) const {
    return of_row.at[i] + (column & column_mask[i]);
  }
};

template <class T>
struct region_centre : three_axes {
  struct accumulator {
    double mass;
    double moments[most];
  };

  const T* values;

  DEVARRAY_FN accumulator identity() const { return {}; }
  DEVARRAY_FN accumulator as_total(const place& of_row, int64_t column, int64_t i) const {
    accumulator total{convert<double>(values[i]), {}};
    unrolled<most>([&](int k) {
      total.moments[k] = total.mass * static_cast<double>(coordinate(of_row, column, k));
    });
    return total;
  }
  DEVARRAY_FN accumulator combine(accumulator a, const accumulator& b) const {
    a.mass += b.mass;
    unrolled<most>([&](int k) { a.moments[k] += b.moments[k]; });
    return a;
  }
  // NOLINTNEXTLINE(readability-non-const-parameter): the lambda writes it.
  DEVARRAY_FN void finish(const accumulator& total, int64_t i, double* results) const {
    unrolled<most>([&](int k) {
      if (first + k < rank) results[(i * rank) + first + k] = total.moments[k] / total.mass;
    });
  }
};

struct region_box : three_axes {
  struct accumulator {
    int64_t start[most];
    int64_t stop[most];  ///< 0 for a region with no elements.
  };

  DEVARRAY_FN accumulator identity() const {
    constexpr int64_t far = std::numeric_limits<int64_t>::max();
    return {{far, far, far}, {}};
  }
  DEVARRAY_FN accumulator as_total(const place& of_row, int64_t column, int64_t /*i*/) const {
    accumulator box{};
    unrolled<most>([&](int k) {
      box.start[k] = coordinate(of_row, column, k);
      box.stop[k] = box.start[k] + 1;
    });
    return box;
  }
  DEVARRAY_FN accumulator combine(accumulator a, const accumulator& b) const {
    unrolled<most>([&](int k) {
      a.start[k] = b.start[k] < a.start[k] ? b.start[k] : a.start[k];
      a.stop[k] = b.stop[k] > a.stop[k] ? b.stop[k] : a.stop[k];
    });
    return a;
  }
};

/// An accumulator for each of at least one group.
template <class Reducer>
region group_totals(const labelled_regions& regions, const Reducer& reducer) {
  using total = typename Reducer::accumulator;
  const operation_scope named(regions.name);
  region totals = allocate_region({regions.groups.count}, sizeof(total));
  const int64_t size = product(regions.shape);
  const bool has_rows = std::derived_from<Reducer, three_axes> && size > 0;
  const int64_t columns = has_rows ? regions.shape.back() : size;
  backend::reduce_groups(regions.groups, reducer, has_rows ? size / columns : 1, columns,
                         to_write<total>(totals), regions.groups.count);
  return totals;
}

template <class Reducer, class Result>
struct finish_regions {
  label_groups groups;
  Reducer reducer;

  DEVARRAY_FN void operator()(int64_t i, const typename Reducer::accumulator* totals,
                              Result* results) const {
    reducer.finish(totals[groups.group_of_result(i)], i, results);
  }
};

template <class Result, class Reducer>
void measure_into(const region& results, const labelled_regions& regions, const Reducer& reducer) {
  if (!results.buffer) return;
  const region totals = group_totals(regions, reducer);
  devarray::for_each({regions.groups.count},
                     finish_regions<Reducer, Result>{regions.groups, reducer},
                     to_read<typename Reducer::accumulator>(totals), to_write<Result>(results));
}

template <array_like X>
region values_in(const labelled_regions& regions, const X& x) {
  return packed<value_type_t<X>>(broadcast_to(x, regions.shape));
}

template <array_like X>
device_array<double> region_sums(const X& x, const labelled_regions& regions, bool gives_mean) {
  using T = value_type_t<X>;
  const region values = values_in(regions, x);
  region results = allocate_region(regions.result_shape, sizeof(double));
  measure_into<double>(results, regions, region_sum<T>{{}, to_read<T>(values), gives_mean});
  return adopt<double>(std::move(results));
}

template <array_like X>
auto region_extremes(const X& x, const labelled_regions& regions, bool is_maximum) {
  using T = value_type_t<X>;
  using bits = element_bits_t<T>;
  // With a list of labels, SciPy's minimum passes over NaN. Otherwise NaN wins.
  const bool skips_nan = !is_maximum && regions.groups.wanted == label_groups::choice::listed;
  const region values = values_in(regions, x);
  region results = allocate_region(regions.result_shape, sizeof(T));
  measure_into<bits>(results, regions,
                     region_extreme<bits>{{},
                                          to_read<bits>(values),
                                          keys_of<T>(!is_maximum && !skips_nan),
                                          skips_nan ? std::numeric_limits<bits>::max() : bits{0}});
  return adopt<T>(std::move(results));
}

template <array_like X>
device_array<double> region_centres(const X& x, const labelled_regions& regions) {
  using T = value_type_t<X>;
  dims shape = regions.result_shape;
  shape.push_back(regions.shape.rank());
  const region values = values_in(regions, x);
  region results = allocate_region(shape, sizeof(double));
  for (int first = 0; first < regions.shape.rank(); first += three_axes::most) {
    measure_into<double>(results, regions,
                         region_centre<T>{{regions.shape, first}, to_read<T>(values)});
  }
  return adopt<double>(std::move(results));
}

template <array_like Labels>
std::vector<std::vector<slice>> region_boxes(const Labels& given, int64_t max_label) {
  const operation_scope named("find_objects");
  if (given.ndim() == 0) fail<shape_error>("find_objects: an array of shape () has no axis");
  const auto labels = readable(given);
  if (max_label < 1 && labels.size() > 0) max_label = integer(devarray::max(labels).item());
  if (max_label < 1) return {};
  labelled_regions regions("find_objects", labels.shape(), labels, 1);
  regions.groups.count = max_label;

  std::vector<std::vector<slice>> objects;
  for (int first = 0; first < labels.ndim(); first += three_axes::most) {
    const region totals =
        group_totals(regions, dependent_t<region_box, Labels>{{regions.shape, first}});
    std::vector<region_box::accumulator> boxes(static_cast<std::size_t>(max_label));
    download(boxes.data(), totals);
    objects.resize(boxes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (boxes[i].stop[0] == 0) continue;
      objects[i].reserve(regions.shape.size());
      for (int k = 0; k < three_axes::most && first + k < labels.ndim(); ++k) {
        objects[i].emplace_back(boxes[i].start[k], boxes[i].stop[k]);
      }
    }
  }
  return objects;
}

}  // namespace devarray::detail::image
