// What a plain C++ compiler gets in place of the CUDA kernels.
#pragma once

#include <devarray/backend/cuda/evaluator.hpp>
#include <devarray/core/error.hpp>
#include <devarray/plan/loop.hpp>
#include <devarray/plan/scan_nest.hpp>

#ifndef __CUDACC__
namespace devarray::detail::backend {

/// Whether this translation unit can run kernels.
constexpr bool compiles_kernels = false;

template <class Formula>
evaluator evaluator_for(const Formula& formula);

template <class Formula>
evaluator evaluator_for_part(const Formula& formula);

template <class Formula, class Reducer>
void reduce(const Formula& formula, const Reducer& reducer, reduction_nest& plan,
            std::span<const evaluator> steps);

template <class Formula, class Reducer>
void scan(const Formula& formula, const Reducer& reducer, const scan_nest& plan);

}  // namespace devarray::detail::backend
#endif
