// The program checks types and shapes, which show what each argument means. Other tests check
// values.
#pragma once

#include <devarray/devarray.hpp>

#include <iostream>

namespace da = devarray;
using da::_;
using da::slice;
using std::int64_t;
using cdouble = da::complex<double>;

inline int checks = 0;
inline int failures = 0;

inline void holds(bool claim, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  ++checks;
  if (claim) return;
  ++failures;
  std::cout << file << ':' << line << ": this no longer holds\n";
}

inline int report_checks() {
  std::cout << checks << " checks, " << failures << " failed\n";
  return failures == 0 ? 0 : 1;
}

template <class T = double, class X>
void gives(const da::dims& shape, const X& x, const char* file = __builtin_FILE(),
           int line = __builtin_LINE()) {
  static_assert(std::is_same_v<typename X::value_type, T>);
  holds(x.shape() == shape, file, line);
}

/// 1 to 12, as (3, 4).
inline da::device_array<double> matrix() { return da::arange<double>(1, 13).reshape({3, 4}); }
/// 1 to 4.
inline da::device_array<double> vector() { return da::arange<double>(1, 5); }
/// 0 to 2.
inline da::device_array<int64_t> places() { return da::arange(3); }
