// The workloads that Eigen expresses.
#include "host_result.hpp"

#include <Eigen/Core>

namespace {

using array = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A vector becomes one row.
array copied(const plain_array& given) {
  const Eigen::Index rows = given.shape.size() == 2 ? given.shape[0] : 1;
  return Eigen::Map<const array>(given.values<float>(), rows, given.size() / rows);
}

/// The job `function(result, inputs)`.
template <class Function>
job_maker computes(Function function) {
  return [function](inputs given) {
    const auto arrays = std::make_shared<std::vector<array>>();
    for (const plain_array& each : given) arrays->push_back(copied(each));
    return fills(array(), [=](array& result) { function(result, *arrays); });
  };
}

const job_list listed{
    {"a * b + c", computes([](array& y, auto& x) { y = x[0] * x[1] + x[2]; })},
    {"exp", computes([](array& y, auto& x) { y = x[0].exp(); })},
    {"row broadcast", computes([](array& y, auto& x) { y = x[0].rowwise() + x[1].row(0); })},
    {"column broadcast", computes([](array& y, auto& x) { y = x[0].colwise() + x[1].col(0); })},
    {"stencil", computes([](array& y, auto& x) {
       const Eigen::Index n = x[0].rows() - 2;
       const auto part = [&](int i, int j) { return x[0].block(i, j, n, n); };
       y = 0.2F * (part(1, 1) + part(0, 1) + part(2, 1) + part(1, 0) + part(1, 2));
     })},
    {"transposed copy", computes([](array& y, auto& x) { y = x[0].transpose(); })},
    {"m + m.T", computes([](array& y, auto& x) { y = x[0] + x[0].transpose(); })},
    {"sum", computes([](array& y, auto& x) { y.setConstant(1, 1, x[0].sum()); })},
    {"sum along axis 0", computes([](array& y, auto& x) { y = x[0].colwise().sum(); })},
    {"sum along axis 1", computes([](array& y, auto& x) { y = x[0].rowwise().sum(); })},
    {"sum((a - b)²)",
     computes([](array& y, auto& x) { y.setConstant(1, 1, (x[0] - x[1]).square().sum()); })},
    {"row softmax", computes([](array& y, auto& x) {
       y.resizeLike(x[0]);
       for (Eigen::Index i = 0; i < y.rows(); ++i) {
         y.row(i) = (x[0].row(i) - x[0].row(i).maxCoeff()).exp();
         y.row(i) /= y.row(i).sum();
       }
     })},
    {"matmul", computes([](array& y, auto& x) {
       y.resize(x[0].rows(), x[1].cols());
       y.matrix().noalias() = x[0].matrix() * x[1].matrix();
     })},
};

}  // namespace
