// Writing in place. Every write comes through here, which is what keeps expressions true.
#pragma once

#include <devarray/array/transfer.hpp>

#include <algorithm>

namespace devarray::detail {

/// A `Tag` for snapshots that need no kernel, and so no nvcc. They copy the gaps too.
struct with_gaps;

/// A copy of what `source` holds now, with each element stored once however often it repeats.
template <class Tag>
region snapshot(const region& source) {
  const layout distinct = without_repeats(source.elements);
  if (offsets_of(distinct).count() <= distinct.size()) return copy_extent(source);

  // The axes keep their order in memory, on which the grouping of a sum depends.
  const std::array guide{source.in_loop(distinct.shape)};
  const dims order = memory_order(distinct.shape, all_axes(distinct.rank()), guide);
  region copy = allocate_region(at_axes(distinct.shape, order), source.itemsize);
  layout packed{distinct.shape, dims::filled(distinct.rank(), 0)};
  for (int i = 0; i < order.rank(); ++i) packed.strides[order[i]] = copy.elements.strides[i];
  copy.elements = packed;
  if constexpr (require_kernels<Tag>()) {
    source.order_read();
    std::array operands{copy.in_loop(distinct.shape), guide[0]};
    loop_nest nest{distinct.shape, operands};
    backend::copy_elements<Tag>(nest, current_native());
  }
  return copy.with(broadcast_layout(copy.elements, source.shape()));
}

template <>
inline region snapshot<with_gaps>(const region& source) {
  return copy_extent(source);
}

/// Points each record at a snapshot. Records of the same elements share one.
template <class Tag>
void detach(std::vector<operand> records) {
  std::erase_if(records, [](const operand& each) { return each->finish_reading(); });
  while (!records.empty()) {
    const region original = records.back()->source();
    const region copy = snapshot<Tag>(original);
    std::erase_if(records, [&](const operand& each) {
      const region& source = each->source();
      if (source.buffer == copy.buffer) return true;
      if (source.buffer != original.buffer || source.itemsize != original.itemsize ||
          source.elements != original.elements) {
        return false;
      }
      each->point_at(copy);
      return true;
    });
  }
}

/// Whether nothing but `holders` holds `record`.
inline bool is_held_only_by(const operand_record* record, std::span<const operand> holders) {
  const auto is_it = [&](const operand& each) { return each.get() == record; };
  const auto found = std::find_if(holders.begin(), holders.end(), is_it);
  return found != holders.end() && found->use_count() == std::count_if(found, holders.end(), is_it);
}

/// Lets live expressions keep the values that a write to `target` is about to change. Records that
/// only `dying` holds are left to the caller.
template <class Tag = void>
void preserve_readers(const region& target, std::span<const operand> dying = {}) {
  if (!target.buffer) return;
  detach<Tag>(operand_record::overlapping(
      target, [&](const operand_record* each) { return is_held_only_by(each, dying); }));
}

/// The inputs that a write to `target` could change before they are read.
[[gnu::noinline]] inline std::vector<operand> hazards(const region& target,
                                                      std::span<const operand> inputs) {
  std::vector<operand> found;
  for (const operand& each : inputs) {
    const region& source = each->source();
    if (may_overlap(target, source) && !element_for_element(target.covered(), source.covered())) {
      found.push_back(each);
    }
  }
  return found;
}

/// Writes `value` over `target` as if it had been evaluated first.
template <class Formula>
void write(const region& target, lazy<Formula>&& value) {
  using T = typename Formula::value_type;
  if (!broadcasts_to(value.shape, target.shape())) {
    fail<shape_error>("cannot write shape ", value.shape, " into shape ", target.shape());
  }
  using tag = dependent_t<void, Formula>;
  preserve_readers<tag>(target, value.operands);

  // Copy whichever is smaller: the inputs at risk, or the result.
  std::vector<operand> at_risk = hazards(target, value.operands);
  int64_t elements_at_risk = 0;
  for (const operand& each : at_risk) {
    elements_at_risk += without_repeats(each->source().elements).size();
  }
  if (elements_at_risk > product(value.shape)) return store(target, lazy_input<T>(evaluate(value)));
  detach<tag>(std::move(at_risk));
  store(target, value);
}

/// As in NumPy, `a(_) = b` lets `b` have more axes than `a` if those in front are of size 1.
inline void drop_leading_ones(std::span<operand> operands, dims& shape, int rank) {
  const int extra = shape.rank() - rank;
  const auto is_one = [](int64_t extent) { return extent == 1; };
  if (extra <= 0 || !std::all_of(shape.begin(), shape.begin() + extra, is_one)) return;
  rearrange(operands, shape, [&](layout of) {
    for (int axis = 0; axis < extra; ++axis) {
      of.shape.erase(0);
      of.strides.erase(0);
    }
    return of;
  });
}

/// Whether a write in place may convert `X`, an array or a scalar, to `T`.
template <class T, class X>
constexpr bool is_writable_as() {
  using given = std::remove_cvref_t<X>;
  if constexpr (array_like<X>) {
    return can_cast_same_kind<value_type_t<X>, T>;
  } else {
    return std::integral<given> ? numeric<T> : can_cast_same_kind<given, T>;
  }
}

template <class T, class X>
constexpr bool require_writable() {
  constexpr bool is_host_data = host_range<X> && !is_writable_as<std::remove_const_t<T>, X>();
  static_assert(!std::is_const_v<T>, "this array is read-only: write to a .copy() of it");
  static_assert(!is_host_data, "host data must be moved first: use da::to_device(x)");
  static_assert(is_host_data || is_writable_as<std::remove_const_t<T>, X>(),
                "this write would change the kind of number: convert with .astype<T>() first");
  return !std::is_const_v<T> && is_writable_as<std::remove_const_t<T>, X>();
}

/// The right side of a write into an array of `T`, converted.
template <class T, class X>
auto lazy_to_write(X&& x) {
  if constexpr (array_like<X>) {
    return converted<T>(to_lazy(std::forward<X>(x)));
  } else {
    return to_lazy(checked_scalar<T>(x));
  }
}

/// `target(_) = x`.
template <class T, class X>
void assign(const region& target, X&& x) {
  auto value = lazy_to_write<T>(std::forward<X>(x));
  drop_leading_ones(value.operands, value.shape, target.shape().rank());
  write(target, std::move(value));
}

/// Whether `value` can be evaluated straight into the buffer of `owner`, with no one the wiser.
[[gnu::noinline]] inline bool can_reuse(const region& owner, const dims& shape,
                                        std::span<const operand> inputs) {
  if (!owner.buffer || owner.elements.size() != product(shape) || is_recording()) return false;
  if (owner.buffer->device() != device::active_device()) return false;
  const layout wanted = contiguous_layout(shape);
  long holders = 1;
  for (auto each = inputs.begin(); each != inputs.end(); ++each) {
    const region& source = (*each)->source();
    if (source.buffer && source.buffer->is_borrowed() && may_overlap(owner, source)) return false;
    if (source.buffer != owner.buffer || std::find(inputs.begin(), each, *each) != each) continue;
    if (!is_held_only_by(each->get(), inputs)) return false;
    if (!element_for_element({owner.base(), owner.itemsize, &wanted}, source.covered())) {
      return false;
    }
    ++holders;
  }
  return owner.buffer.use_count() == holders;
}

/// `owner = value`, NumPy's rebinding.
template <class Formula>
void rebind(region& owner, lazy<Formula>&& value) {
  if (can_reuse(owner, value.shape, value.operands)) {
    region reshaped = owner.with(contiguous_layout(value.shape));
    store(reshaped, value);
    owner = std::move(reshaped);
  } else {
    replace_buffer(owner, evaluate(value));
  }
}

}  // namespace devarray::detail
