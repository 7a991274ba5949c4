// Parts of numbers, packed bits, views as other types, and Vandermonde matrices.
#include <devarray/kernel.hpp>
#include <devarray/math.hpp>
#include <devarray/shape.hpp>

#include "support/conformance.hpp"
#include "support/optional_axis.hpp"

namespace {

using da::_;
using da::slice;
using std::uint8_t;

da::bitorder order_named(const std::string& name) {
  return name == "big" ? da::bitorder::big : da::bitorder::little;
}

template <class Pair>
auto as_tuple(const Pair& pair) {
  const auto& [first, second] = pair;
  return std::tuple{first, second};
}

template <class T>
void run_parts(conformance& suite) {
  suite.run<view<T>>("frexp", [](auto x) { return as_tuple(da::frexp(x)); });
  suite.run<view<T>>("modf", [](auto x) { return as_tuple(da::modf(x)); });
}

template <class T>
void run_vander(conformance& suite) {
  suite.run<view<T>, maybe_int, bool>("vander", [](auto x, maybe_int columns, bool increasing) {
    return columns ? da::vander(x, *columns, {.increasing = increasing})
                   : da::vander(x, {.increasing = increasing});
  });
}

struct split_scalars {
  DEVARRAY_FN void operator()(double* out) const {
    const auto [quotient, remainder] = da::divmod(-7, 2);
    const auto [mantissa, exponent] = da::frexp(-24.0F);
    const auto [fractional, integral] = da::modf(2.25);
    const double all[] = {double(quotient), double(remainder), mantissa,
                          double(exponent), fractional,        integral};
    for (int i = 0; i < 6; ++i) out[i] = all[i];
  }
};

}  // namespace

TEST_CASE("packbits takes a mask at any offset") {
  const da::device_array mask = da::arange(64) % 3 == 0;
  const std::vector<std::uint8_t> period{0x92, 0x49, 0x24, 0x92, 0x49};
  for (const int start : {0, 3, 8, 16}) {
    const auto wanted = period.begin() + (start % 8 == 0 ? start / 8 : 0);
    const auto part = mask(da::slice(start, start + 24));
    CHECK(std::ranges::equal(values(da::packbits(part)), std::span(wanted, 3)));
    CHECK(da::packbits(part.reshape({3, 8}), 1).shape() == da::dims{3, 1});
  }
}

TEST_CASE("divmod, frexp, modf, packbits, view and vander conform to NumPy") {
  conformance suite("elements");
  const auto divmod = [](auto a, auto b) { return as_tuple(da::divmod(a, b)); };
  suite.run<view<int>, view<int>>("divmod", divmod);
  suite.run<view<double>, view<double>>("divmod", divmod);
  run_parts<da::float16>(suite);
  run_parts<float>(suite);
  run_parts<double>(suite);
  run_parts<int>(suite);

  const auto pack = [](auto x, maybe_int axis, const std::string& order) {
    return da::packbits(x, axis_or_none(axis), {.bitorder = order_named(order)});
  };
  suite.run<view<bool>, maybe_int, std::string>("packbits", pack);
  suite.run<view<int>, maybe_int, std::string>("packbits", pack);
  suite.run<view<uint8_t>, maybe_int, maybe_int, std::string>(
      "unpackbits", [](auto x, maybe_int axis, maybe_int count, const std::string& order) {
        return da::unpackbits(x, axis_or_none(axis),
                              {.count = count, .bitorder = order_named(order)});
      });

  using singles = view<float>;
  suite.run<singles>("view_as_int32", [](const singles& x) { return x.view<int>(); });
  suite.run<singles>("copy_as_bytes", [](const singles& x) { return x.copy().view<uint8_t>(); });
  suite.run<singles>("copy_as_complex",
                     [](const singles& x) { return (x * 1).view<std::complex<float>>(); });
  run_vander<int>(suite);
  run_vander<float>(suite);
  run_vander<da::complex<double>>(suite);
  suite.finish();
}

TEST_CASE("divmod, frexp and modf take scalars in a kernel") {
  auto out = da::empty({6});
  da::for_each({}, split_scalars{}, out);
  CHECK(values(out) == doubles{-4, 1, -0.75, 5, 0.25, 2});
}

TEST_CASE("a view as another type shares its memory, and live expressions keep their values") {
  auto a = da::array<float>({{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}});
  const auto before = a * 1;
  const auto top_bytes = a.view<uint8_t>()(0, slice(3, _, 4)) + 0;
  a(slice(_, _, -2), slice(2, _)).view<da::complex<float>>()(_) = std::complex(-1.F, -2.F);
  a.view<std::uint32_t>()(1) ^= 0x80000000U;
  CHECK(values(a) == floats{1, 2, -1, -2, -5, -6, -7, -8, 9, 10, -1, -2});
  CHECK(values(before) == values(da::arange<float>(1, 13)));
  CHECK(values(top_bytes) == std::vector<uint8_t>{0x3f, 0x40, 0x40, 0x40});

  // Each byte is read before the wider elements that cover it are written.
  auto words = da::full<int>(4000, 0x04030201);
  words(_) = words.view<uint8_t>()(slice(4000));
  CHECK(values(words.reshape({-1, 4})(-1)) == ints{1, 2, 3, 4});
  CHECK(values(words.reshape({-1, 4})(1)) == ints{1, 2, 3, 4});

  static_assert(std::is_same_v<decltype(std::as_const(a).view<int>()), view<int>>);
  static_assert(std::is_same_v<decltype(da::ones<bool>(1).view<uint8_t>()), view<uint8_t>>);
}

TEST_CASE("a view that its strides or its alignment do not allow is refused") {
  auto a = da::zeros<float>({2, 5});
  CHECK(message_of<da::value_error>([&] { a.transpose().view<uint8_t>(); }) ==
        "view: the last axis has the stride 5, so its elements cannot change size: view a .copy()");
  CHECK_THROWS_AS(a(0, slice(1, _)).view<double>(), da::value_error);
  CHECK_THROWS_AS(a(_, slice(4)).view<double>(), da::value_error);
  CHECK(a(slice(1), slice(4)).view<double>().shape() == da::dims{1, 2});
}
