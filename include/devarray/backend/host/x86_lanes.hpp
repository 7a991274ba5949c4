// Scalar maths functions that g++ can vectorise inside a user's own loop.
//
// Each is a call of one function that is declared `simd`, and whose vector forms are defined here.
// All forms take the same route through AVX2, so a value never depends on its position in a loop.
#pragma once

#include <devarray/backend/host/x86_exact.hpp>
#include <devarray/backend/host/x86_libmvec.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace devarray::detail::backend::x86 {

/// An operation on one vector, and on one value. One with a single argument ignores the second.
template <class T>
struct lane_routine {
  vector<T, 32> (*on_vector)(vector<T, 32>, vector<T, 32>);
  T (*on_value)(T, T);
};

// The vector forms' names are those of the x86-64 vector ABI: b is SSE, c AVX, d AVX2 and e
// AVX-512. A body that g++ could see would make it write those forms itself, so the scalar one is
// defined under a second name. NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and
// names.
#define DEVARRAY_LANE_FORM(T, name, bytes, isa, uses_vector)                                    \
  extern "C" [[gnu::target(isa), gnu::visibility("hidden"),                                     \
               gnu::externally_visible]] inline vector<T, bytes>                                \
  name(const lane_routine<T>* routine, vector<T, bytes> a, vector<T, bytes> b) {                \
    uses_vector;                                                                                \
    for (std::size_t k = 0; k < (bytes) / sizeof(T); ++k) a[k] = routine->on_value(a[k], b[k]); \
    return a;                                                                                   \
  }
#define DEVARRAY_LANES(T, n16, n32, n64)                                                   \
  _Pragma("omp declare simd uniform(routine) notinbranch")                                 \
      [[gnu::const, gnu::visibility("hidden")]] T                                          \
      in_lane(const lane_routine<T>* routine, T x, T y) noexcept asm("devarray_" #T);      \
  extern "C" [[gnu::visibility("hidden"), gnu::externally_visible]] inline T devarray_##T( \
      const lane_routine<T>* routine, T x, T y) {                                          \
    return routine->on_value(x, y);                                                        \
  }                                                                                        \
  DEVARRAY_LANE_FORM(T, _ZGVbN##n16##uvv_devarray_##T, 16, "sse2", )                       \
  DEVARRAY_LANE_FORM(T, _ZGVcN##n32##uvv_devarray_##T, 32, "avx", )                        \
  DEVARRAY_LANE_FORM(T, _ZGVdN##n32##uvv_devarray_##T, 32, "avx2",                         \
                     return routine->on_vector(a, b))                                      \
  DEVARRAY_LANE_FORM(T, _ZGVeN##n64##uvv_devarray_##T, 64, "avx512f",                      \
                     return in_halves(routine, a, b))                                      \
  template <std::same_as<T> Used>                                                          \
  struct lane_forms<Used> {                                                                \
    [[gnu::used]] static constexpr form_addresses all{                                     \
        devarray_##T, _ZGVbN##n16##uvv_devarray_##T, _ZGVcN##n32##uvv_devarray_##T,        \
        _ZGVdN##n32##uvv_devarray_##T, _ZGVeN##n64##uvv_devarray_##T};                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <class T, class V>
DEVARRAY_AVX512 V in_halves(const lane_routine<T>* routine, V a, V b) {
  using half = typename vector_types<T, 32>::unaligned;
  auto* const left = reinterpret_cast<half*>(&a);
  const auto* const right = reinterpret_cast<const half*>(&b);
  for (int k = 0; k < 2; ++k) left[k].value = routine->on_vector(left[k].value, right[k].value);
  return a;
}

template <class A, class B, class C, class D, class E>
class form_addresses {
 public:
  constexpr form_addresses(A* a, B* b, C* c, D* d, E* e) : a_(a), b_(b), c_(c), d_(d), e_(e) {}

 private:
  A* a_;
  B* b_;
  C* c_;
  D* d_;
  E* e_;
};

/// Naming `all` makes a file emit the forms, which g++ refers to only after it has chosen what to
/// emit.
template <class T>
struct lane_forms;

DEVARRAY_LANES(float, 4, 8, 16);
DEVARRAY_LANES(double, 2, 4, 8);

#undef DEVARRAY_LANES
#undef DEVARRAY_LANE_FORM

template <class Op>
concept has_lanes =
    in_libmvec<Op> || one_of<Op, ops::fmod, ops::remainder, ops::floor_divide, ops::pow_by_scalar>;

template <class Op, class T, bool IsBinary>
struct lanes_of {
  using V = vector<T, 32>;

  DEVARRAY_AVX2 static V on_vector(V a, [[maybe_unused]] V b) {
    if constexpr (std::same_as<Op, ops::pow_by_scalar>) {
      if (all_lanes(b == 2)) return a * a;
      const V power = b == 2 ? a * a : (b == 1 ? a : libmvec<ops::pow>::of(a, b));
      if (all_lanes((b != -1) & (b != T{0.5}))) return power;
      return b == -1 ? 1 / a : (b == T{0.5} ? square_root(a) : power);
    } else if constexpr (std::same_as<Op, ops::cbrt>) {
      return cube_root::of(a);
    } else if constexpr (has_exact<Op>) {
      return exact<Op>::of(a, b);
    } else if constexpr (IsBinary) {
      return libmvec<Op>::of(a, b);
    } else {
      return libmvec<Op>::of(a);
    }
  }

  DEVARRAY_AVX2 static T through_vector(T a, T b) { return on_vector(a - V{}, b - V{})[0]; }

  static T on_value(T a, T b) {
    if (has_avx2()) return through_vector(a, b);
    if constexpr (IsBinary)
      return Op{}(a, b);
    else
      return Op{}(a);
  }

  static constexpr lane_routine<T> routine{on_vector, on_value};
};

template <class Op>
struct in_lanes : Op {
  template <class T, class... More>
  auto operator()(T first, More... more) const {
    // The logarithm of a power of ten would have to be mended, as its tile routine does.
    if constexpr (!std::floating_point<T> || (std::same_as<Op, ops::log10> && sizeof(T) == 8)) {
      return Op::operator()(first, more...);
    } else {
      const T both[]{first, more...};
      const T second = both[sizeof...(More)];
      if constexpr (std::same_as<Op, ops::pow_by_scalar>) {
        if (__builtin_constant_p(second) && second == 2) return ops::square{}(first);
      }
      static_cast<void>(&lane_forms<T>::all);
      return in_lane(&lanes_of<Op, T, sizeof...(More) == 1>::routine, first, second);
    }
  }
};

}  // namespace devarray::detail::backend::x86
