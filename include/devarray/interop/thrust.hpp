// Thrust iterators over strided memory and formulas, and a Thrust allocator on the pool.
#pragma once

#ifndef __CUDACC__
#error "<devarray/thrust.hpp> is for the CUDA back end: compile this file with nvcc"
#endif

#include <devarray/array/lazy.hpp>

#include <array>

#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/system/cuda/execution_policy.h>

namespace devarray::detail {

/// Turns a flat 64-bit index into each operand's offset.
template <std::size_t Operands>
struct wide_indexer {
  struct offsets {
    int64_t of[Operands];
  };

  int rank = 1;
  int64_t shape[max_rank] = {};
  offsets strides[max_rank] = {};

  wide_indexer() = default;
  explicit wide_indexer(loop_nest nest) {
    merge_axes(nest);
    rank = nest.rank();
    for (int axis = 0; axis < rank; ++axis) {
      shape[axis] = nest.shape[axis];
      for (std::size_t k = 0; k < Operands; ++k)
        strides[axis].of[k] = nest.operands[k].strides[axis];
    }
  }

  DEVARRAY_FN offsets locate(int64_t index) const {
    offsets at{};
    // A fixed trip count keeps the arrays in registers.
    for (int axis = max_rank - 1; axis >= 0; --axis) {
      if (axis >= rank) continue;
      const int64_t outer = axis > 0 ? index / shape[axis] : 0;
      for (std::size_t k = 0; k < Operands; ++k) {
        at.of[k] += (index - (outer * shape[axis])) * strides[axis].of[k];
      }
      index = outer;
    }
    return at;
  }
};

struct strided_offset {
  wide_indexer<1> indexer;

  DEVARRAY_FN int64_t operator()(int64_t index) const { return indexer.locate(index).of[0]; }
};

template <class T>
auto strided_iterator(T* first, const dims& shape, const dims& strides) {
  std::array operands{strided{nullptr, sizeof(T), 0, strides}};
  const strided_offset offset{wide_indexer<1>({shape, operands})};
  return thrust::make_permutation_iterator(
      thrust::device_ptr<T>(first),
      thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), offset));
}

/// Where each operand begins.
template <std::size_t Operands>
struct origins {
  std::byte* address[Operands];
  int64_t position[Operands];

  explicit origins(const loop_nest& nest) {
    for (std::size_t k = 0; k < Operands; ++k) {
      address[k] = nest.operands[k].address();
      position[k] = nest.operands[k].offset;
    }
  }
};

template <class Formula, class Inputs = typename Formula::operand_types>
struct formula_at;

template <class Formula, class... Inputs>
struct formula_at<Formula, type_list<Inputs...>> {
  static constexpr std::size_t operands = sizeof...(Inputs) + 1;

  Formula formula;
  wide_indexer<operands> indexer;
  origins<operands> from;

  struct element {
    const origins<operands>& from;
    typename wide_indexer<operands>::offsets at;

    template <std::size_t Input>
    DEVARRAY_FN auto get() const {
      using T = std::tuple_element_t<Input, std::tuple<Inputs...>>;
      if constexpr (std::is_same_v<T, position>) {
        return from.position[Input + 1] + at.of[Input + 1];
      } else {
        return reinterpret_cast<const T*>(from.address[Input + 1])[at.of[Input + 1]];
      }
    }
  };

  DEVARRAY_FN typename Formula::value_type operator()(int64_t index) const {
    return formula.template evaluate<0>(element{from, indexer.locate(index)});
  }
};

template <class Formula>
auto formula_iterator(const lazy<Formula>& value) {
  erased_lazy inputs{{}, value.operands, &value.shape};
  if constexpr (formula_traits<Formula>::has_computed) inputs.plan = plan_loop;
  bound_operands bound(value.shape, region{}, inputs, storing::all);
  const loop_nest& nest = bound.nest();
  const origins<operand_count<Formula> + 1> from(nest);
  return thrust::make_transform_iterator(
      thrust::counting_iterator<int64_t, thrust::device_system_tag>(0),
      formula_at<Formula>{value.formula, wide_indexer<operand_count<Formula> + 1>(nest), from});
}

/// Thrust frees its temporaries before the algorithm returns, so on the stream that took them.
struct pool_allocator {
  using value_type = char;

  static char* allocate(std::ptrdiff_t bytes) {
    return bytes > 0 ? reinterpret_cast<char*>(memory_pool::instance().take(bytes, true).memory)
                     : nullptr;
  }
  static void deallocate(void* memory, std::size_t bytes) {
    if (memory == nullptr) return;
    memory_pool::instance().give_back(
        {static_cast<std::byte*>(memory), static_cast<int64_t>(bytes), current_queue()});
  }
};

}  // namespace devarray::detail
