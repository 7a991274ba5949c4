// Going from one stretch of a nest to the next without planning each.
#pragma once

#include <devarray/backend/host/stretch.hpp>

#include <optional>

namespace devarray::detail::backend {

/// Stretches at even distances. Most are an earlier one, the origin, shifted along one axis, and
/// then what was worked out for the origin still holds.
class stretch_walk {
 public:
  explicit stretch_walk(const dims& shape) : shape_(shape) {}

  /// Goes to a stretch, which is expected to be followed by one `distance` further on. False if it
  /// is a new origin.
  bool shifts_to(int64_t start, int64_t count, int64_t distance) {
    if (shifts_ >= shift_.times || start != next_ || count != origin().count()) {
      begin_at(start, count, distance);
      return false;
    }
    ++shifts_;
    next_ += distance_;
    return true;
  }

  /// Makes the next stretch an origin.
  void forget() { shift_ = {}; }

  const stretch& origin() const { return *origin_; }  // NOLINT(*-unchecked-optional-access)

  /// The elements of an operand that one shift moves by.
  int64_t step_in(const strided& operand) const {
    return operand.strides[shift_.axis] * shift_.steps;
  }

  /// The same for all shifts since the origin.
  int64_t further_in(const strided& operand) const { return shifts_ * step_in(operand); }

 private:
  [[gnu::noinline]] void begin_at(int64_t start, int64_t count, int64_t distance) {
    shift_ = origin_.emplace(shape_, start, count).shift_by(distance);
    shifts_ = 0;
    distance_ = distance;
    next_ = start + distance;
  }

  const dims& shape_;
  std::optional<stretch> origin_;
  stretch::shift shift_;
  int64_t shifts_ = 0;
  int64_t distance_ = 0;
  int64_t next_ = 0;
};

}  // namespace devarray::detail::backend
