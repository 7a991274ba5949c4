// What a plain C++ compiler gets in place of the CUDA kernels.
#pragma once

#include <devarray/core/error.hpp>
#include <devarray/plan/loop.hpp>
#include <devarray/plan/scan_nest.hpp>

#ifndef __CUDACC__
namespace devarray::detail::backend {

/// Whether this translation unit can run kernels.
constexpr bool compiles_kernels = false;

template <class Formula>
void map(const Formula& formula, loop_nest& nest, void* stream);

template <class Tag>
void copy_elements(loop_nest& nest, void* stream);

template <class Formula, class Reducer>
void reduce(const Formula& formula, const Reducer& reducer, reduction_nest& plan);

template <class Formula, class Reducer>
void scan(const Formula& formula, const Reducer& reducer, const scan_nest& plan);

template <class Key>
void sort_rows(Key* keys, int64_t rows, int64_t length);

template <class Key>
void order_rows(Key* keys, int64_t* order, int64_t rows, int64_t length);

}  // namespace devarray::detail::backend
#endif
