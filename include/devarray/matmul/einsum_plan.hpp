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
  return labels.find(label) != axis_labels::npos;
}

/// Those of `labels` that are in `others`.
inline axis_labels labels_in(axis_labels labels, const axis_labels& others) {
  std::erase_if(labels, [&](char label) { return !has_label(others, label); });
  return labels;
}

inline axis_labels labels_not_in(axis_labels labels, const axis_labels& others) {
  std::erase_if(labels, [&](char label) { return has_label(others, label); });
  return labels;
}

/// A layout whose axes have `labels`, with the axes `wanted`. A label that it has twice walks a
/// diagonal, and one that it lacks has size 1.
inline layout relabelled(const layout& of, const axis_labels& labels, const axis_labels& wanted) {
  layout result{{}, {}, of.offset};
  for (const char label : wanted) {
    result.add_axis(1, 0);
    for (std::size_t axis = 0; axis < labels.size(); ++axis) {
      if (labels[axis] != label) continue;
      result.shape.back() = of.shape[axis];
      result.strides.back() += of.strides[axis];
    }
  }
  return result;
}

/// Subscripts such as "ij,jk->ik", checked against the shapes of the operands.
class einsum_equation {
 public:
  einsum_equation(std::string_view subscripts, std::span<const dims> shapes) : text_(subscripts) {
    extents_.fill(1);
    const std::size_t arrow = subscripts.find("->");
    std::string_view rest = subscripts.substr(0, arrow);
    const auto count = static_cast<std::size_t>(std::count(rest.begin(), rest.end(), ',')) + 1;
    if (count != shapes.size()) {
      refuse<value_error>("the subscripts are for ", count, " operands, but there are ",
                          shapes.size());
    }
    for (const dims& shape : shapes) {
      const std::size_t comma = rest.find(',');
      add_input(rest.substr(0, comma), shape);
      rest.remove_prefix(comma + 1);
    }
    if (arrow == std::string_view::npos) {
      infer_output();
    } else {
      read_output(subscripts.substr(arrow + 2));
    }
    if (output_.size() > std::size_t{max_rank}) {
      refuse<shape_error>("the result has ", output_.size(), " axes, and the most is ", max_rank);
    }
  }

  const axis_labels& input(std::size_t index) const { return inputs_[index]; }
  const axis_labels& output() const { return output_; }

  dims shape_of(const axis_labels& labels) const {
    dims shape;
    for (const char label : labels) shape.push_back(extent(label));
    return shape;
  }
  int64_t size_of(const axis_labels& labels) const { return checked_size(shape_of(labels)); }

  /// The labels along which an operand varies, each once. Along the others it broadcasts.
  axis_labels varying(std::size_t index, const dims& shape) const {
    axis_labels labels;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const char label = inputs_[index][axis];
      if (shape[axis] != 1 && !has_label(labels, label)) labels += label;
    }
    return labels;
  }

  /// Whether neither of two operands has to be summed on its own before they are multiplied.
  bool is_one_product(const dims& first, const dims& second) const {
    const axis_labels a = varying(0, first);
    const axis_labels b = varying(1, second);
    return labels_not_in(a, b + output_).empty() && labels_not_in(b, a + output_).empty();
  }

  /// The labels that the result, or a term other than these two, still needs.
  axis_labels needed(std::span<const axis_labels> terms, std::size_t first,
                     std::size_t second) const {
    axis_labels labels = output_;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (i != first && i != second) labels += terms[i];
    }
    return labels;
  }

  /// The two terms to contract next: greedily, those that shrink the most.
  std::pair<std::size_t, std::size_t> next_pair(std::span<const axis_labels> terms) const {
    std::pair<std::size_t, std::size_t> best{0, 1};
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t j = 1; j < terms.size(); ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        const axis_labels both = terms[i] + labels_not_in(terms[j], terms[i]);
        const axis_labels kept = labels_in(both, needed(terms, i, j));
        const double growth = volume(kept) - volume(terms[i]) - volume(terms[j]);
        if (kept.size() <= std::size_t{max_rank} && growth < least) {
          least = growth;
          best = {i, j};
        }
      }
    }
    return best;
  }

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
  static std::string name_of(char label) {
    return is_letter(label) ? std::string{'\'', label, '\''} : "an axis under '...'";
  }

  int64_t extent(char label) const { return extents_[static_cast<std::size_t>(label)]; }
  double volume(const axis_labels& labels) const {
    double size = 1;
    for (const char label : labels) size *= static_cast<double>(extent(label));
    return size;
  }

  written_term read_term(std::string_view text) const {
    written_term term;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (is_letter(text[i])) {
        term.letters += text[i];
      } else if (text.substr(i).starts_with("...")) {
        if (term.has_ellipsis()) refuse<value_error>("\"", text, "\" has more than one '...'");
        term.ellipsis_at = term.letters.size();
        i += 2;
      } else if (text[i] != ' ') {
        refuse<value_error>("a subscript is a letter or '...', not \"", text.substr(i), "\"");
      }
    }
    return term;
  }

  void add_input(std::string_view text, const dims& shape) {
    const written_term term = read_term(text);
    const std::size_t named = term.letters.size();
    if (named > shape.size() || (named < shape.size() && !term.has_ellipsis())) {
      refuse<shape_error>("\"", text, "\" does not fit operand ", inputs_.size(), ", of shape ",
                          shape);
    }
    ellipsis_rank_ = std::max(ellipsis_rank_, shape.size() - named);
    const axis_labels labels = term.expanded(shape.size() - named);
    for (std::size_t axis = 0; axis < labels.size(); ++axis) {
      const char label = labels[axis];
      int64_t& known = extents_[static_cast<std::size_t>(label)];
      const bool is_repeat = labels.find(label) != axis;
      const int64_t earlier = is_repeat ? shape[labels.find(label)] : known;
      if (shape[axis] != earlier && (is_repeat || (earlier != 1 && shape[axis] != 1))) {
        refuse<shape_error>(name_of(label), " has size ", earlier, ", but then ", shape[axis],
                            " in operand ", inputs_.size(), ", of shape ", shape);
      }
      if (known == 1) known = shape[axis];
    }
    inputs_.push_back(labels);
    letters_ += term.letters;
  }

  /// The ellipsis, and then the letters that appear once, in ASCII order.
  void infer_output() {
    written_term term{{}, 0};
    for (char letter = 'A'; letter <= 'z'; ++letter) {
      if (std::count(letters_.begin(), letters_.end(), letter) == 1) term.letters += letter;
    }
    output_ = term.expanded(ellipsis_rank_);
  }

  void read_output(std::string_view text) {
    const written_term term = read_term(text);
    if (ellipsis_rank_ > 0 && !term.has_ellipsis()) {
      refuse<value_error>("the output needs a '...' for the axes that the inputs have under one");
    }
    for (const char letter : term.letters) {
      if (!has_label(letters_, letter)) {
        refuse<value_error>("the output's ", name_of(letter), " is in no input");
      }
      if (term.letters.find(letter) != term.letters.rfind(letter)) {
        refuse<value_error>("the output repeats ", name_of(letter));
      }
    }
    output_ = term.expanded(ellipsis_rank_);
  }

  std::string_view text_;
  std::vector<axis_labels> inputs_;
  axis_labels output_;
  axis_labels letters_;  // Of all the inputs.
  std::size_t ellipsis_rank_ = 0;
  std::array<int64_t, 128> extents_{};
};

}  // namespace devarray::detail
