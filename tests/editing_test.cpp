// Deleting, inserting and choosing, patterns of indices, and maximum_at and minimum_at.
#include <devarray/graph.hpp>
#include <devarray/indexing.hpp>
#include <devarray/shape.hpp>

#include "support/conformance.hpp"
#include "support/optional_axis.hpp"

namespace {

using da::_;
using da::slice;
using std::int64_t;
using singles = view<float>;
using indices = view<int>;
using flags = view<bool>;

slice slice_of(const std::string& text) {
  const auto words = conformance_detail::split(text + ":", ':');
  const auto bound = [&](std::size_t i) {
    return words[i].empty() ? slice::bound(_) : slice::bound(std::stoi(words[i]));
  };
  return {bound(0), bound(1), bound(2)};
}

da::index_options mode_named(const std::string& name) {
  using enum da::index_mode;
  return {.mode = name == "raise" ? raise : (name == "wrap" ? wrap : clip)};
}

template <class Obj>
void run_splices(conformance& suite) {
  suite.run<singles, Obj, maybe_int>("delete", [](const auto& x, auto obj, maybe_int axis) {
    return da::delete_(x, obj, axis_or_none(axis));
  });
  suite.run<singles, Obj, singles, maybe_int>("insert",
                                              [](const auto& x, auto obj, auto y, maybe_int axis) {
                                                return da::insert(x, obj, y, axis_or_none(axis));
                                              });
}

template <bool IsMaximum, class T, class... Index>
void run_extreme_at(conformance& suite) {
  suite.run<da::device_view<T>, Index..., view<T>>(
      IsMaximum ? "maximum_at" : "minimum_at", [](da::device_view<T> x, Index... index, view<T> y) {
        if constexpr (IsMaximum) {
          da::maximum_at(x, std::tie(index...), y);
        } else {
          da::minimum_at(x, std::tie(index...), y);
        }
        return x;
      });
}

}  // namespace

TEST_CASE("deleting, inserting, choosing and patterns of indices conform to NumPy") {
  conformance suite("editing");
  run_splices<int>(suite);
  run_splices<indices>(suite);
  run_splices<flags>(suite);
  suite.run<singles, std::string, maybe_int>(
      "delete_slice", [](const auto& x, const auto& text, maybe_int axis) {
        return da::delete_(x, slice_of(text), axis_or_none(axis));
      });
  suite.run<singles, std::string, singles, maybe_int>(
      "insert_slice", [](const auto& x, const auto& text, auto y, maybe_int axis) {
        return da::insert(x, slice_of(text), y, axis_or_none(axis));
      });

  using shorts = view<std::int16_t>;
  suite.run<flags, flags, singles, shorts, double>(
      "select", [](auto c, auto d, const auto& x, auto y, double otherwise) {
        return da::select(std::tie(c, d), std::tie(x, y), otherwise);
      });
  suite.run<flags, flags, singles, shorts, double>(
      "select_from_ranges", [](auto c, auto d, const auto& x, auto y, double otherwise) {
        return da::select(std::vector{c, d}, std::tie(x, y), otherwise);
      });
  const auto choose = [](auto i, const auto& x, const auto& mode) {
    return da::choose(i, x, mode_named(mode));
  };
  suite.run<indices, singles, std::string>("choose", choose);
  suite.run<flags, singles, std::string>("choose", choose);
  suite.run<indices, singles, shorts, std::string>(
      "choose", [&](auto i, const auto& x, auto y, const auto& mode) {
        return choose(i, std::tuple(x, y, 0.5), mode);
      });

  suite.run<int, int, int>("tril_indices",
                           [](auto... given) { return da::tril_indices(given...); });
  suite.run<int, int, int>("triu_indices",
                           [](auto... given) { return da::triu_indices(given...); });
  suite.run<singles, int>("tril_indices_from",
                          [](const auto& x, int k) { return da::tril_indices_from(x, k); });
  suite.run<singles, int>("triu_indices_from",
                          [](const auto& x, int k) { return da::triu_indices_from(x, k); });
  suite.run<int, int>("diag_indices", [](int n, int /*three*/) { return da::diag_indices<3>(n); });
  suite.run<singles>("diag_indices_from", [](const auto& x) { return da::diag_indices_from(x); });
  suite.run<int, int>("mask_indices", [](int n, int k) {
    return da::mask_indices(n, [](const auto& m, auto above) { return da::triu(m, above); }, k);
  });
  suite.run<indices, flags>("ix_", [](auto i, auto j) { return da::ix_(i, j); });
  suite.run<da::device_view<float>, singles, bool>("fill_diagonal",
                                                   [](const auto& x, auto y, bool wrap) {
                                                     da::fill_diagonal(x, y, {.wrap = wrap});
                                                     return x;
                                                   });

  run_extreme_at<true, double, indices>(suite);
  run_extreme_at<true, std::int8_t, indices>(suite);
  run_extreme_at<true, float, indices, indices>(suite);
  run_extreme_at<false, float, indices>(suite);
  run_extreme_at<false, da::float16, indices>(suite);
  run_extreme_at<false, float, indices, indices>(suite);
  suite.finish();
}

TEST_CASE("indices may be in braces, and values scalars") {
  auto a = da::arange<float>(5);
  CHECK(values(da::delete_(a, {0, -2})) == floats{1, 2, 4});
  CHECK(values(da::insert(a, {5, 1}, 9)) == floats{0, 9, 1, 2, 3, 4, 9});
  const auto banded =
      da::select(std::forward_as_tuple(a < 1, a < 3), std::forward_as_tuple(-1, a * 2));
  CHECK(values(banded) == floats{-1, 2, 4, 0, 0});
  da::maximum_at(a, da::array<int>({1, 4}), 2.5);
  CHECK(values(a) == floats{0, 2.5, 2, 3, 4});
}

TEST_CASE("what needs no count or check can be recorded in a graph") {
  auto m = da::arange<float>(9).reshape({3, 3});
  const da::graph step([&] {
    da::fill_diagonal(m, -1);
    m(_) = da::insert(da::delete_(m, 0, 1), 2, m(0), 1);
  });
  step.launch();
  CHECK(values(m) == floats{1, 2, -1, -1, 5, 1, 7, -1, 2});
}

TEST_CASE("a small triangle of a huge matrix costs only its own elements") {
  const auto [i, j] = da::triu_indices(2'000'000'000, 1'999'999'998);
  CHECK(values(i) == longs{0, 0, 1});
  CHECK(values(j) == longs{1'999'999'998, 1'999'999'999, 1'999'999'999});
  CHECK(da::tril_indices(3, std::numeric_limits<int64_t>::min())[0].size() == 0);
  CHECK(da::triu_indices(3, std::numeric_limits<int64_t>::min())[0].size() == 9);
}

TEST_CASE("a bad index is named, and changes nothing") {
  auto a = da::arange<float>(3);
  const auto refusal = [](const auto& code) { return message_of<da::index_error>(code); };
  CHECK(refusal([&] { da::insert(a, 4, 0); }) ==
        "insert: index 4 is out of range for axis 0 with size 3");
  CHECK(refusal([&] { da::delete_(a, {-4}); }) == "delete_: index -4 is out of range for size 3");
  CHECK(refusal([&] { da::choose(da::array<int>({0, 3}), a); }) ==
        "choose: index 3 is out of range for size 3");
  CHECK_THROWS_AS(da::maximum_at(a, da::array<int>({0, 3}), 7), da::index_error);
  CHECK_THROWS_AS(da::tril_indices(-1), da::shape_error);
  CHECK(values(a) == floats{0, 1, 2});
}
