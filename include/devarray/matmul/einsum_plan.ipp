// The bodies of einsum_plan.hpp.
#pragma once

#include <devarray/matmul/einsum_plan.hpp>

namespace devarray::detail {

DEVARRAY_INLINE axis_labels labels_in(axis_labels labels, const axis_labels& others) {
  std::erase_if(labels, [&](char label) { return !has_label(others, label); });
  return labels;
}

DEVARRAY_INLINE axis_labels labels_not_in(axis_labels labels, const axis_labels& others) {
  std::erase_if(labels, [&](char label) { return has_label(others, label); });
  return labels;
}

DEVARRAY_INLINE layout relabelled(const layout& of, const axis_labels& labels,
                                  const axis_labels& wanted) {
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

DEVARRAY_INLINE einsum_equation::einsum_equation(std::string_view subscripts,
                                                 std::span<const dims> shapes)
    : text_(subscripts) {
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

DEVARRAY_INLINE dims einsum_equation::shape_of(const axis_labels& labels) const {
  dims shape;
  for (const char label : labels) shape.push_back(extent(label));
  return shape;
}

DEVARRAY_INLINE axis_labels einsum_equation::varying(std::size_t index, const dims& shape) const {
  axis_labels labels;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const char label = inputs_[index][axis];
    if (shape[axis] != 1 && !has_label(labels, label)) labels += label;
  }
  return labels;
}

DEVARRAY_INLINE bool einsum_equation::is_one_product(const dims& first, const dims& second) const {
  const axis_labels a = varying(0, first);
  const axis_labels b = varying(1, second);
  return labels_not_in(a, b + output_).empty() && labels_not_in(b, a + output_).empty();
}

DEVARRAY_INLINE axis_labels einsum_equation::needed(const std::vector<axis_labels>& terms,
                                                    std::size_t first, std::size_t second) const {
  axis_labels labels = output_;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (i != first && i != second) labels += terms[i];
  }
  return labels;
}

DEVARRAY_INLINE std::pair<std::size_t, std::size_t> einsum_equation::next_pair(
    const std::vector<axis_labels>& terms) const {
  std::pair<std::size_t, std::size_t> best{0, 1};
  if (terms.size() == 2) return best;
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

DEVARRAY_INLINE std::string einsum_equation::name_of(char label) {
  return is_letter(label) ? std::string{'\'', label, '\''} : "an axis under '...'";
}

DEVARRAY_INLINE double einsum_equation::volume(const axis_labels& labels) const {
  double size = 1;
  for (const char label : labels) size *= static_cast<double>(extent(label));
  return size;
}

DEVARRAY_INLINE einsum_equation::written_term einsum_equation::read_term(
    std::string_view text) const {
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

DEVARRAY_INLINE void einsum_equation::add_input(std::string_view text, const dims& shape) {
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

DEVARRAY_INLINE void einsum_equation::infer_output() {
  written_term term{{}, 0};
  for (const char letter : letters_) {
    if (std::count(letters_.begin(), letters_.end(), letter) > 1) continue;
    term.letters.insert(std::upper_bound(term.letters.begin(), term.letters.end(), letter), letter);
  }
  output_ = term.expanded(ellipsis_rank_);
}

DEVARRAY_INLINE void einsum_equation::read_output(std::string_view text) {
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

}  // namespace devarray::detail
