// What the generated sources share: the names that rows use, and making a job of a row.
#pragma once

#include <devarray/array.hpp>

#include "bridge.hpp"

#include <complex>
#include <memory>
#include <tuple>

namespace da = devarray;
using namespace std::complex_literals;  // NOLINT(google-build-using-namespace)
using da::_, da::newaxis, da::slice;    // NOLINT(misc-unused-using-decls)

/// Takes a row's values, and evaluates those that are lazy. It keeps them only for the check.
class results {
 public:
  explicit results(std::vector<plain_array>* kept = nullptr) : kept_(kept) {}

  template <class... X>
  void take(X&&... values) {
    (take_one(std::forward<X>(values)), ...);
  }

 private:
  template <class X>
  void take_one(X&& value) {
    using given = std::remove_cvref_t<X>;
    using T = typename given::value_type;
    if constexpr (!da::array_like<X>) {
      if (kept_) kept_->push_back(plain_copy(value.data(), std::ssize(value)));
    } else if constexpr (std::is_same_v<given, da::device_array<T>> ||
                         std::is_same_v<given, da::device_view<T>>) {
      if (kept_) keep<T>(value);
    } else {
      const da::device_array<T> evaluated = std::forward<X>(value);
      if (kept_) keep<T>(evaluated);
    }
  }

  template <class T>
  [[gnu::noinline]] void keep(da::device_view<const T> value) {
    const auto values = value.copy_to_host();
    if constexpr (std::is_same_v<T, da::bfloat16>) {
      const std::vector<float> widened(values.begin(), values.end());
      kept_->push_back(plain_copy(widened.data(), values.size()));
    } else {
      kept_->push_back(plain_copy(values.data(), values.size()));
    }
  }

  std::vector<plain_array>* kept_;
};

template <class T>
[[gnu::noinline]] void fill(da::host_array<T>& array, const plain_array& given) {
  array = da::host_array<T>(da::dims(given.shape));
  using element = typename da::host_array<T>::value_type;
  using sent = std::conditional_t<std::is_same_v<T, da::bfloat16>, float, element>;
  std::transform(given.values<sent>(), given.values<sent>() + given.size(), array.begin(),
                 [](sent value) { return static_cast<element>(value); });
}

template <class T>
[[gnu::noinline]] void fill(da::device_array<T>& array, const plain_array& given) {
  da::host_array<T> values;
  fill(values, given);
  array = da::to_device(values);
}

/// Rows whose inputs have the same types share this code.
template <class... Arrays>
[[gnu::noinline]] job_maker job_of(void (*row)(results&, Arrays&...)) {
  return [row]([[maybe_unused]] inputs given) {
    const auto arrays = std::make_shared<std::tuple<Arrays...>>();
    [[maybe_unused]] auto next = given.begin();
    std::apply([&](Arrays&... array) { (fill(array, *next++), ...); }, *arrays);
    const auto run = [=](results outcome) {
      std::apply([&](Arrays&... array) { row(outcome, array...); }, *arrays);
    };
    return job{[=] { run(results()); },
               [=] {
                 std::vector<plain_array> kept;
                 run(results(&kept));
                 return kept;
               },
               [] { da::synchronize(); }};
  };
}
