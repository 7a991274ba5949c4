// Which of the wanted regions each element of a labelled image belongs to.
#pragma once

#include <devarray/backend/atomic.hpp>
#include <devarray/kernel/for_each.hpp>
#include <devarray/ndimage/arguments.hpp>

#include <bit>
#include <cstdint>

namespace devarray::detail::image {

/// The groups of `backend::reduce_groups`.
struct label_groups {
  enum class choice : std::uint8_t { all_positive, range, listed };

  const std::int32_t* narrow = nullptr;  ///< With neither of these, every label is 1.
  const int64_t* wide = nullptr;
  choice wanted = choice::all_positive;
  int64_t count = 1;
  int64_t first = 0;  ///< Of a range.

  // A list comes with a hash table, which holds 1 + the first place of each label in the list.
  const int64_t* list = nullptr;
  std::uint64_t* table = nullptr;
  unsigned table_bits = 0;

  DEVARRAY_FN int64_t key(int64_t i) const {
    if (narrow != nullptr) return narrow[i];
    return wide != nullptr ? wide[i] : 1;
  }

  DEVARRAY_FN std::uint64_t first_slot(int64_t label) const {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    return (static_cast<std::uint64_t>(label) * golden_ratio) >> (64 - table_bits);
  }

  DEVARRAY_FN std::uint64_t next_slot(std::uint64_t slot) const {
    return (slot + 1) & ((std::uint64_t{1} << table_bits) - 1);
  }

  DEVARRAY_FN int64_t group_of(int64_t label) const {
    if (wanted == choice::all_positive) return label > 0 ? 0 : -1;
    if (wanted == choice::range) {
      const auto place = static_cast<std::uint64_t>(label) - static_cast<std::uint64_t>(first);
      return place < static_cast<std::uint64_t>(count) ? static_cast<int64_t>(place) : -1;
    }
    for (std::uint64_t slot = first_slot(label);; slot = next_slot(slot)) {
      const int64_t place = static_cast<int64_t>(table[slot]) - 1;
      if (place < 0 || list[place] == label) return place;
    }
  }

  /// The group whose total is result number `i`. A list may repeat a label.
  DEVARRAY_FN int64_t group_of_result(int64_t i) const {
    return wanted == choice::listed ? group_of(list[i]) : i;
  }
};

struct hash_labels {
  label_groups groups;

  DEVARRAY_FN void operator()(int64_t i) const {
    const auto entry = static_cast<std::uint64_t>(i + 1);
    std::uint64_t slot = groups.first_slot(groups.list[i]);
    std::uint64_t expected = 0;
    while (true) {
      const std::uint64_t found = backend::compare_and_swap(groups.table + slot, expected, entry);
      if (found == expected) return;
      const bool is_same_label = groups.list[found - 1] == groups.list[i];
      if (is_same_label && found < entry) return;
      expected = is_same_label ? found : 0;
      if (!is_same_label) slot = groups.next_slot(slot);
    }
  }
};

template <class T>
constexpr void require_labels() {
  static_assert(std::integral<T>, "labels and their index are integers: use .astype<int>()");
}

/// An image's labels and the choice among them, with the memory that `groups` points to.
class labelled_regions {
 public:
  /// The whole image is one region.
  labelled_regions(std::string_view operation, const dims& of) : name(operation), shape(of) {}

  /// All labels above 0 are one region.
  template <array_like Labels>
  labelled_regions(std::string_view operation, const dims& of, const Labels& labels)
      : name(operation), shape(common_shape(of, labels.shape())) {
    using L = value_type_t<Labels>;
    require_labels<L>();
    if constexpr (can_cast_safely<L, std::int32_t>) {
      labels_ = packed<std::int32_t>(broadcast_to(labels, shape));
      groups.narrow = to_read<std::int32_t>(labels_);
    } else {
      labels_ = packed<int64_t>(broadcast_to(labels, shape));
      groups.wide = to_read<int64_t>(labels_);
    }
  }

  template <array_like Labels>
  labelled_regions(std::string_view operation, const dims& of, const Labels& labels, integer index)
      : labelled_regions(operation, of, labels) {
    groups.wanted = label_groups::choice::range;
    groups.first = index;
  }

  template <array_like Labels, array_like Index>
  labelled_regions(std::string_view operation, const dims& of, const Labels& labels,
                   const Index& index)
      : labelled_regions(operation, of, labels) {
    require_labels<value_type_t<Index>>();
    result_shape = index.shape();
    list_ = packed<int64_t>(index);
    groups.wanted = label_groups::choice::listed;
    groups.count = index.size();
    groups.list = to_read<int64_t>(list_);
    groups.table_bits =
        static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(groups.count))) + 1;
    table_ = access::region_of(zeros<std::uint64_t>({int64_t{1} << groups.table_bits}));
    groups.table = to_write<std::uint64_t>(table_);
    devarray::for_each({groups.count}, dependent_t<hash_labels, Index>{groups});
  }

  std::string_view name;
  dims shape;  ///< That the image and the labels broadcast to.
  dims result_shape;
  label_groups groups;

 private:
  dims common_shape(const dims& of, const dims& labels) const {
    try {
      return broadcast(of, labels);
    } catch (const shape_error&) {
      fail<shape_error>(name, ": labels of shape ", labels, " do not broadcast with shape ", of);
    }
  }

  region labels_;
  region list_;
  region table_;
};

}  // namespace devarray::detail::image
