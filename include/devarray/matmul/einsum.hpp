// Einstein summation: operands are contracted two at a time, through the matrix product.
#pragma once

#include <devarray/math/operands.hpp>
#include <devarray/matmul/dot.hpp>
#include <devarray/matmul/einsum_plan.hpp>
#include <devarray/matmul/multiply.hpp>
#include <devarray/matmul/product_plan.hpp>
#include <devarray/matmul/products.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/exact.hpp>

#include <concepts>
#include <vector>

namespace devarray::detail {

template <class T>
class einsum_terms {
 public:
  einsum_terms(const einsum_equation& equation, std::vector<device_view<const T>> operands)
      : equation_(equation), values_(std::move(operands)) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      labels_.push_back(equation.varying(i, values_[i].shape()));
      values_[i] =
          with_layout(values_[i], relabelled(layout_of(values_[i]), equation.input(i), labels_[i]));
    }
  }

  device_array<T> evaluate() {
    for (std::size_t i = 0; i < values_.size(); ++i) sum_own_labels(i);
    while (values_.size() > 1) {
      const auto [first, second] = equation_.next_pair(labels_);
      contract(first, second);
    }
    const device_view<const T> result = along(0, equation_.output());
    if (!is_computed_ || !result.is_contiguous()) return result.copy();
    return adopt<T>(access::region_of(result).with(contiguous_layout(result.shape())));
  }

 private:
  device_view<const T> along(std::size_t term, const axis_labels& wanted) const {
    return with_layout(values_[term], relabelled(layout_of(values_[term]), labels_[term], wanted));
  }

  void replace(std::size_t term, const device_array<T>& value, const axis_labels& labels) {
    values_[term] = readable(value).reshape(equation_.shape_of(labels));
    labels_[term] = labels;
    is_computed_ = true;
  }

  /// Sums over the labels that nothing else has.
  void sum_own_labels(std::size_t term) {
    const axis_labels needed = equation_.needed(labels_, term, term);
    dims axes;
    for (std::size_t axis = 0; axis < labels_[term].size(); ++axis) {
      if (!has_label(needed, labels_[term][axis])) axes.push_back(static_cast<int64_t>(axis));
    }
    if (axes.empty()) return;
    const reduction over("einsum", values_[term].shape(), axes);
    replace(term, over.run(sum_reducer<T>{}, values_[term]), labels_in(labels_[term], needed));
  }

  /// Replaces two terms by their product, summed over the labels that only they have.
  void contract(std::size_t left, std::size_t right) {
    const axis_labels needed = equation_.needed(labels_, left, right);
    const axis_labels shared = labels_in(labels_[left], labels_[right]);
    const axis_labels batch = labels_in(shared, needed);
    const axis_labels summed = labels_not_in(shared, needed);
    axis_labels rows = labels_not_in(labels_[left], shared);
    axis_labels columns = labels_not_in(labels_[right], shared);
    if (batch + columns + rows == equation_.output()) {  // Saves a transposing copy at the end.
      std::swap(left, right);
      std::swap(rows, columns);
    }
    axis_labels kept = batch + rows + columns;
    if (summed.empty()) {
      kept = labels_in(equation_.output(), kept) + labels_not_in(kept, equation_.output());
      replace(left, elementwise_product<T>(along(left, kept), along(right, kept)).eval(), kept);
    } else if (kept == batch) {
      dims axes;
      for (const char label : summed) axes.push_back(static_cast<int64_t>(shared.find(label)));
      replace(left, sum_of_products<T>("einsum", along(left, shared), along(right, shared), axes),
              kept);
    } else {
      replace(left,
              matrix_product("einsum", as_matrices(left, batch, rows, summed),
                             as_matrices(right, batch, summed, columns)),
              kept);
    }
    values_.erase(values_.begin() + static_cast<std::ptrdiff_t>(right));
    labels_.erase(labels_.begin() + static_cast<std::ptrdiff_t>(right));
  }

  device_view<const T> as_matrices(std::size_t term, const axis_labels& batch,
                                   const axis_labels& rows, const axis_labels& columns) const {
    return along(term, batch + rows + columns)
        .reshape(joined(equation_.shape_of(batch),
                        {equation_.size_of(rows), equation_.size_of(columns)}));
  }

  const einsum_equation& equation_;
  std::vector<device_view<const T>> values_;
  std::vector<axis_labels> labels_;
  bool is_computed_ = false;  // Whether the last term will be memory of our own.
};

template <class T, array_like... Xs>
device_array<T> contract_as(const einsum_equation& equation, const Xs&... operands) {
  return einsum_terms<T>(equation, {readable_as<T>(operands)...}).evaluate();
}

/// One step rounds once. Where one step's result feeds another, both are in double precision.
template <class T, array_like... Xs>
device_array<T> einsum_as(const einsum_equation& equation, const Xs&... operands) {
  using wide = std::conditional_t<std::integral<T> || sizeof...(Xs) == 1, T, wide_t<T>>;
  if constexpr (std::same_as<T, wide>) {
    return contract_as<T>(equation, operands...);
  } else {
    if constexpr (sizeof...(Xs) == 2) {
      if (equation.is_one_product(operands.shape()...))
        return contract_as<T>(equation, operands...);
    }
    return cast_to<T>(contract_as<wide>(equation, operands...));
  }
}

}  // namespace devarray::detail
