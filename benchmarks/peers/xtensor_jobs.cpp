// The workloads that xtensor expresses, with xsimd and OpenMP.
#define XTENSOR_USE_XSIMD
#define XTENSOR_USE_OPENMP
#define XTENSOR_OPENMP_TRESHOLD 65536

#include "host_result.hpp"

#include <xtensor/xmath.hpp>
#include <xtensor/xnoalias.hpp>
#include <xtensor/xtensor.hpp>
#include <xtensor/xview.hpp>

namespace {

using vector = xt::xtensor<float, 1>;
using matrix = xt::xtensor<float, 2>;

template <class Tensor>
Tensor copied(const plain_array& given) {
  typename Tensor::shape_type shape;
  std::copy_n(given.shape.begin(), shape.size(), shape.begin());
  Tensor tensor(shape);
  std::copy_n(given.values<typename Tensor::value_type>(), tensor.size(), tensor.data());
  return tensor;
}

/// The job `noalias(result) = function(inputs...)`.
template <class Result, class... Tensors, class Function>
job_maker computes(Function function) {
  return [function](inputs given) {
    auto next = given.begin();
    const auto tensors = std::make_shared<std::tuple<Tensors...>>(
        std::tuple<Tensors...>{copied<Tensors>(*next++)...});
    return fills(Result(),
                 [=](Result& result) { xt::noalias(result) = std::apply(function, *tensors); });
  };
}

const auto add = [](auto& a, auto& b) { return a + b; };
const auto sum_along = [](std::size_t axis) {
  return computes<vector, matrix>(
      [=](auto& m) { return xt::sum(m, {axis}, xt::evaluation_strategy::immediate); });
};
using total = xt::xtensor<float, 0>;
using doubles = xt::xtensor<double, 1>;

const job_list listed{
    {"busy_work", computes<doubles, doubles>([](auto& x) {
       return xt::sqrt(xt::fmod(x, 13.)) + xt::sin(xt::fmod(x, 50.)) + xt::sin(xt::fmod(x, 51.)) +
              xt::sin(xt::fmod(x, 52.)) + xt::sin(xt::fmod(x, 53.));
     })},
    {"a * b + c",
     computes<vector, vector, vector, vector>([](auto& a, auto& b, auto& c) { return a * b + c; })},
    {"exp", computes<vector, vector>([](auto& a) { return xt::exp(a); })},
    {"row broadcast", computes<matrix, matrix, vector>(add)},
    {"column broadcast", computes<matrix, matrix, matrix>(add)},
    {"stencil", computes<matrix, matrix>([](auto& u) {
       const std::size_t n = u.shape(0);
       const auto part = [&](std::size_t i, std::size_t j) {
         return xt::view(u, xt::range(i, i + n - 2), xt::range(j, j + n - 2));
       };
       return 0.2F * (part(1, 1) + part(0, 1) + part(2, 1) + part(1, 0) + part(1, 2));
     })},
    {"transposed copy", computes<matrix, matrix>([](auto& m) { return xt::transpose(m); })},
    {"m + m.T", computes<matrix, matrix>([](auto& m) { return m + xt::transpose(m); })},
    {"sum", computes<total, vector>(
                [](auto& a) { return xt::sum(a, xt::evaluation_strategy::immediate); })},
    {"sum along axis 0", sum_along(0)},
    {"sum along axis 1", sum_along(1)},
    {"sum((a - b)²)",
     computes<total, vector, vector>([](auto& a, auto& b) { return xt::sum(xt::square(a - b)); })},
    {"cumsum", computes<doubles, doubles>([](auto& a) { return xt::cumsum(a); })},
};

}  // namespace
