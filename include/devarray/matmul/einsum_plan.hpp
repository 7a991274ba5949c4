// Reading einsum's subscripts, and choosing the order of its contractions.
#pragma once

#include <devarray/core/layout.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace devarray::detail {

/// One character for each axis: its letter or, under an ellipsis, a digit that counts from the
/// right.
using axis_labels = std::string;

inline bool has_label(const axis_labels& labels, char label) {
  return std::any_of(labels.begin(), labels.end(), [label](char each) { return each == label; });
}

/// Those of `labels` that are in `others`.
axis_labels labels_in(axis_labels labels, const axis_labels& others);

axis_labels labels_not_in(axis_labels labels, const axis_labels& others);

/// A layout whose axes have `labels`, with the axes `wanted`. A label that it has twice walks a
/// diagonal, and one that it lacks has size 1.
layout relabelled(const layout& of, const axis_labels& labels, const axis_labels& wanted);

/// Subscripts such as "ij,jk->ik", checked against the shapes of the operands.
class einsum_equation {
 public:
  einsum_equation(std::string_view subscripts, std::span<const dims> shapes);

  const axis_labels& input(std::size_t index) const { return inputs_[index]; }
  const axis_labels& output() const { return output_; }

  dims shape_of(const axis_labels& labels) const;
  int64_t size_of(const axis_labels& labels) const { return checked_size(shape_of(labels)); }

  /// The labels along which an operand varies, each once. Along the others it broadcasts.
  axis_labels varying(std::size_t index, const dims& shape) const;

  /// Whether neither of two operands has to be summed on its own before they are multiplied.
  bool is_one_product(const dims& first, const dims& second) const;

  /// The labels that the result, or a term other than these two, still needs.
  axis_labels needed(const std::vector<axis_labels>& terms, std::size_t first,
                     std::size_t second) const;

  /// The two terms to contract next: greedily, those that shrink the most.
  std::pair<std::size_t, std::size_t> next_pair(const std::vector<axis_labels>& terms) const;

 private:
  struct written_term {
    axis_labels letters;
    std::size_t ellipsis_at = axis_labels::npos;

    bool has_ellipsis() const { return ellipsis_at != axis_labels::npos; }
    axis_labels expanded(std::size_t ellipsis_rank) const {
      axis_labels labels = letters;
      for (std::size_t i = 0; i < ellipsis_rank; ++i) {
        labels.insert(ellipsis_at, 1, static_cast<char>('0' + i));
      }
      return labels;
    }
  };

  template <class Error, class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail<Error>("einsum \"", text_, "\": ", parts...);
  }

  static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
  static std::string name_of(char label);

  int64_t extent(char label) const { return extents_[static_cast<std::size_t>(label)]; }
  double volume(const axis_labels& labels) const;

  written_term read_term(std::string_view text) const;

  void add_input(std::string_view text, const dims& shape);

  /// The ellipsis, and then the letters that appear once, in ASCII order.
  void infer_output();

  void read_output(std::string_view text);

  std::string_view text_;
  std::vector<axis_labels> inputs_;
  axis_labels output_;
  axis_labels letters_;  // Of all the inputs.
  std::size_t ellipsis_rank_ = 0;
  std::array<int64_t, 128> extents_{};
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/matmul/einsum_plan.ipp>
#endif
