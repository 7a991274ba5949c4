// Shapes, and the checks on shapes and axes that every operation shares.
#pragma once

#include <devarray/core/error.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <ostream>
#include <string_view>
#include <type_traits>

namespace devarray {

using std::int64_t;

/// The most axes that an array can have.
inline constexpr int max_rank = 8;

/// Any integer as a signed 64-bit one, so that `size_t` does not narrow inside braces.
/// An unsigned value that is too large saturates rather than turning negative.
struct integer {
  int64_t value = 0;

  constexpr integer() = default;
  template <std::integral I>
  constexpr integer(I number)
      : value(std::is_unsigned_v<I> && static_cast<int64_t>(number) < 0
                  ? std::numeric_limits<int64_t>::max()
                  : static_cast<int64_t>(number)) {}
  constexpr operator int64_t() const { return value; }
};

/// A shape, or a list of axes: up to eight `int64_t`. `{}` is the shape of a 0-d array.
class dims {
 public:
  using value_type = int64_t;

  // Were this constexpr, g++ would clear whole structs of these with a string instruction that
  // takes longer than a small operation does. For the same reason, those structs have constructors.
  dims() {}  // NOLINT(modernize-use-equals-default)
  template <std::integral I>
  dims(I extent) : dims({extent}) {}
  dims(std::initializer_list<integer> extents) {
    for (const integer extent : extents) push_back(extent);
  }
  /// From any range of integers, such as a `std::vector`.
  template <class Range>
    requires std::integral<typename Range::value_type> && requires(const Range& r) { r.begin(); }
  dims(const Range& extents) {
    for (const auto extent : extents) push_back(integer(extent));
  }

  static dims filled(int count, int64_t value) {
    dims result;
    for (int i = 0; i < count; ++i) result.push_back(value);
    return result;
  }

  constexpr std::size_t size() const { return static_cast<std::size_t>(count_); }
  /// `size()` as a signed number.
  constexpr int rank() const { return count_; }
  constexpr bool empty() const { return count_ == 0; }
  constexpr int64_t* data() { return values_.data(); }
  constexpr const int64_t* data() const { return values_.data(); }
  constexpr int64_t* begin() { return data(); }
  constexpr int64_t* end() { return data() + count_; }
  constexpr const int64_t* begin() const { return data(); }
  constexpr const int64_t* end() const { return data() + count_; }
  /// Counted from either end, as in Python. On a temporary, such as `a.shape()`, it is checked.
  constexpr int64_t& operator[](integer i) & { return data()[from_front(i)]; }
  constexpr int64_t operator[](integer i) const& { return data()[from_front(i)]; }
  int64_t operator[](integer i) && {
    if (i < -count_ || i >= count_) {
      detail::fail<index_error>("index ", i.value, " is out of range for ", *this);
    }
    return (*this)[i];
  }
  constexpr int64_t& back() { return data()[count_ - 1]; }
  constexpr int64_t back() const { return data()[count_ - 1]; }

  void push_back(int64_t value) {
    if (count_ == max_rank) detail::fail<shape_error>("an array has at most ", max_rank, " axes");
    data()[count_++] = value;
  }
  void clear() { count_ = 0; }
  void insert(int position, int64_t value) {
    push_back(value);
    for (int i = count_ - 1; i > position; --i) data()[i] = data()[i - 1];
    data()[position] = value;
  }
  void erase(int position) {
    --count_;
    for (int i = position; i < count_; ++i) data()[i] = data()[i + 1];
  }

  friend constexpr bool operator==(const dims& a, const dims& b) {
    if (a.count_ != b.count_) return false;
    for (int i = 0; i < a.count_; ++i) {
      if (a.data()[i] != b.data()[i]) return false;
    }
    return true;
  }

  /// As a Python tuple: `()`, `(5,)`, `(3, 4)`.
  [[gnu::cold]] friend std::ostream& operator<<(std::ostream& out, const dims& shape) {
    std::string text = "(";
    for (int i = 0; i < shape.count_; ++i) text += (i > 0 ? ", " : "") + std::to_string(shape[i]);
    return out << text + (shape.count_ == 1 ? ",)" : ")");
  }

 private:
  constexpr int64_t from_front(int64_t i) const { return i < 0 ? i + count_ : i; }

  std::array<int64_t, max_rank> values_{};
  int count_ = 0;
};

}  // namespace devarray

namespace devarray::detail {

constexpr int64_t ceil_div(int64_t a, int64_t b) { return (a / b) + (a % b > 0 ? 1 : 0); }

/// The number of elements, for a shape that `checked_size` has passed.
constexpr int64_t product(const dims& shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return count;
}

/// The number of elements. Refuses negative extents, and shapes whose bytes overflow.
int64_t checked_size(const dims& shape, std::size_t itemsize = 1);

/// An axis counted from either end, as one counted from the front.
int normalize_axis(std::string_view operation, int64_t axis, int rank);

/// The same for a list of axes, which must all differ.
dims normalize_axes(std::string_view operation, const dims& axes, int rank);

/// An index counted from either end, as one counted from the front.
inline int64_t normalize_index(int64_t index, int64_t extent, int axis) {
  if (index < -extent || index >= extent) {
    fail<index_error>("index ", index, " is out of range for axis ", axis, " with size ", extent);
  }
  return index < 0 ? index + extent : index;
}

/// 0, 1, … rank − 1.
dims all_axes(int rank);

/// The shape that two shapes broadcast to.
dims broadcast(const dims& a, const dims& b);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/core/dims.ipp>
#endif
