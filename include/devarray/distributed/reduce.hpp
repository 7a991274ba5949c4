// Reductions of distributed arrays. Each is collective. Along the first axis every rank gets the
// whole result, and otherwise the result is split as the input is.
#pragma once

#include <devarray/distributed/elementwise.hpp>
#include <devarray/distributed/exchange.hpp>
#include <devarray/reduce.hpp>
#include <devarray/statistics/averages.hpp>

#include <cstring>

namespace devarray::detail {

/// Stops before `finish`, so that ranks combine totals at their full width.
template <class Reducer>
struct unfinished : Reducer {
  using result_type = typename Reducer::accumulator;

  DEVARRAY_FN result_type finish(const result_type& total) const { return total; }
};

/// Combines every rank's totals in the ranks' order, by a reducer whose `combine` has no state.
template <class Reducer, class Total>
void combine_over_ranks(const channel& link, Total* totals, int64_t count) {
  // NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature.
  const auto combine = [](void* earlier, void* later, int* length, MPI_Datatype* /*type*/) {
    for (std::size_t at = 0; at < static_cast<std::size_t>(*length) * sizeof(Total);
         at += sizeof(Total)) {
      std::array<Total, 2> pair{};  // MPI's own buffers need not be aligned.
      std::memcpy(static_cast<void*>(&pair[0]), static_cast<char*>(earlier) + at, sizeof(Total));
      std::memcpy(static_cast<void*>(&pair[1]), static_cast<char*>(later) + at, sizeof(Total));
      const Total both = Reducer{}.combine(pair[0], pair[1]);
      std::memcpy(static_cast<char*>(later) + at, &both, sizeof(Total));
    }
  };
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op operation = MPI_OP_NULL;
  MPI_Type_contiguous(sizeof(Total), MPI_BYTE, &type);
  MPI_Type_commit(&type);
  MPI_Op_create(combine, 0, &operation);
  const int64_t most = ceil_div(message_limit, sizeof(Total));
  for (int64_t done = 0; done < count; done += most) {
    MPI_Allreduce(MPI_IN_PLACE, totals + done, static_cast<int>(std::min(most, count - done)), type,
                  operation, link.native());
  }
  MPI_Op_free(&operation);
  MPI_Type_free(&type);
}

template <class Reducer, distributed_like X>
auto reduce_blocks(const reduction& over, const Reducer& reducer, const X& x) {
  using total = typename Reducer::accumulator;
  using result = typename Reducer::result_type;
  const row_partition& split = split_of(x);
  const std::string call = call_on(over.name, x, " along ", over.axes, " to ", over.result_shape());
  reduction own(over.name, split.local_shape(), over.axes, over.keepdims);
  if (!split.is_split() || over.axes.empty() || over.axes[0] != 0) {
    return make_together(call, split.with_shape(over.result_shape()),
                         [&] { return own.run(reducer, x.local()); });
  }

  own.first_index = split.rows().start * (over.length() / std::max<int64_t>(over.shape[0], 1));
  host_array<total> totals;
  host_array<result> results;
  region whole;
  together(x.comm(), call, [&] {
    totals = own.run(unfinished<Reducer>{reducer}, x.local()).copy_to_host();
    results = host_array<result>(totals.shape());
    whole = allocate_region(totals.shape(), sizeof(result));
  });
  auto* const combined = reinterpret_cast<total*>(totals.data());
  combine_over_ranks<Reducer>(distributed_access::link_of(x.comm()), combined, totals.size());
  for (int64_t i = 0; i < totals.size(); ++i) results[i] = reducer.finish(combined[i]);
  upload(whole, results.data());
  return distributed_access::make<distributed::array<result>>(
      row_partition::whole(x.comm(), whole.shape()), adopt<result>(whole));
}

template <extreme Wanted, distributed_like X>
auto extreme_of_blocks(const reduction& over, const X& x) {
  over.require_elements();
  return reduce_blocks(over, extreme_reducer<Wanted, value_type_t<X>>{}, x);
}

/// The distributed expression `op(x...)`.
template <class Op, class... X>
auto fuse_blocks(const Op& op, const X&... x) {
  return on_own_parts([&](auto... part) { return fuse(op, std::move(part)...); }, x...);
}

template <extreme Wanted, distributed_like X>
auto extreme_index_of_blocks(const reduction& over, const X& x) {
  over.require_elements();
  return reduce_blocks(over, extreme_index_reducer<Wanted, value_type_t<X>>{}, x);
}

template <class T, distributed_like X>
auto mean_of_blocks(const reduction& over, const X& x) {
  static_assert(!std::integral<T>,
                "a mean is not an integer: convert the result with .astype<T>()");
  return reduce_blocks(over,
                       mean_reducer<T, value_type_t<X>>{{}, static_cast<double>(over.length())}, x);
}

template <distributed_like X>
auto spread_of_blocks(const reduction& over, spread wanted, const X& x, double ddof) {
  using T = value_type_t<X>;
  const auto centre =
      mean_of_blocks<spread_centre_t<T>>({over.name, over.shape, over.axes, true}, x);
  return reduce_blocks(over,
                       variance_reducer_for<T>(over.length(), ddof, wanted == spread::deviation),
                       fuse_blocks(deviation_op{}, x, centre));
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

// The two forms of a reduction. Its result may use T, X, x, options and `over`, the axes.
#define DEVARRAY_REDUCTION(name, Options, ...)                      \
  template <class T = void, detail::distributed_like X,             \
            detail::axes_argument Axes = detail::braced_axes>       \
  auto name(const X& x, const Axes& axes, Options options = {}) {   \
    using namespace detail;                                         \
    const reduction over(#name, x.shape(), axes, options.keepdims); \
    return __VA_ARGS__;                                             \
  }                                                                 \
  template <class T = void, detail::distributed_like X>             \
  auto name(const X& x, Options options = {}) {                     \
    return name<T>(x, _, options);                                  \
  }

DEVARRAY_REDUCTION(sum, reduce_options,
                   reduce_blocks(over, sum_reducer<chosen_t<T, sum_t<value_type_t<X>>>>{}, x))
DEVARRAY_REDUCTION(prod, reduce_options,
                   reduce_blocks(over, product_reducer<chosen_t<T, sum_t<value_type_t<X>>>>{}, x))
DEVARRAY_REDUCTION(mean, reduce_options,
                   mean_of_blocks<chosen_t<T, mean_t<value_type_t<X>>>>(over, x))
DEVARRAY_REDUCTION(min, reduce_options, extreme_of_blocks<extreme::least>(over, x))
DEVARRAY_REDUCTION(max, reduce_options, extreme_of_blocks<extreme::greatest>(over, x))
DEVARRAY_REDUCTION(argmin, reduce_options, extreme_index_of_blocks<extreme::least>(over, x))
DEVARRAY_REDUCTION(argmax, reduce_options, extreme_index_of_blocks<extreme::greatest>(over, x))
DEVARRAY_REDUCTION(any, reduce_options, reduce_blocks(over, truth_reducer<true>{}, x))
DEVARRAY_REDUCTION(all, reduce_options, reduce_blocks(over, truth_reducer<false>{}, x))
DEVARRAY_REDUCTION(var, variance_options, spread_of_blocks(over, spread::variance, x, options.ddof))
DEVARRAY_REDUCTION(stddev, variance_options,
                   spread_of_blocks(over, spread::deviation, x, options.ddof))

#undef DEVARRAY_REDUCTION

/// Collective. Whether `isclose` holds everywhere.
template <class A, class B>
  requires(detail::distributed_like<A> || detail::distributed_like<B>)
bool allclose(const A& a, const B& b, isclose_options options = {}) {
  return all(isclose(a, b, options)).item();
}

}  // namespace devarray::inline DEVARRAY_ABI
