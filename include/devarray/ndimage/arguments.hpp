// The types of ndimage's arguments, which let a caller write them in several ways.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/array/options.hpp>

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace devarray::detail::image {

template <class T>
constexpr void require_real() {
  static_assert(numeric<T> && !complex_number<T>,
                "ndimage works on real numbers: pass da::real(x) and da::imag(x) in turn");
}

/// The elements of `x` in C order, as `T`. Copies only if it must.
template <class T, array_like X>
region packed(const X& x) {
  require_real<value_type_t<X>>();
  return access::region_of(contiguous<T>(x)(ellipsis));
}

template <class T>
const T* to_read(const region& from) {
  return reinterpret_cast<const T*>(from.order_read());
}

/// For a region that no expression reads.
template <class T>
T* to_write(const region& to) {
  return reinterpret_cast<T*>(to.order_write());
}

/// One value for all axes, a list with one for each, or nothing.
template <class T>
class per_axis {
 public:
  per_axis() = default;
  template <std::convertible_to<T> S>
  per_axis(S value) : values_(1, value), is_for_all_(true) {}
  per_axis(std::initializer_list<T> values) : values_(values) {}
  template <class Range>
    requires(host_range<Range> && std::convertible_to<typename Range::value_type, T>)
  per_axis(const Range& values) : values_(std::begin(values), std::end(values)) {}

  bool is_given() const { return !values_.empty(); }

  std::vector<T> for_axes(std::string_view operation, std::string_view what, int count) const {
    const auto length = static_cast<std::size_t>(count);
    if (is_for_all_) return std::vector<T>(length, values_[0]);
    if (values_.size() != length) {
      fail<shape_error>(operation, ": ", what, " has ", values_.size(), " values for ", count,
                        " axes");
    }
    return values_;
  }

 private:
  std::vector<T> values_;
  bool is_for_all_ = false;
};

/// Nothing, or any array, view or expression, of which only "not zero" counts.
class flag_array {
 public:
  flag_array() = default;
  template <array_like X>
  flag_array(const X& x) : held_(packed<bool>(x)), is_given_(true) {}
  template <host_range Range>
  flag_array(const Range& /*values*/) {
    static_assert(never<Range>, "host data must be moved first: use da::to_device(x)");
  }

  explicit operator bool() const { return is_given_; }
  const dims& shape() const { return held_.shape(); }
  const region& held() const { return held_; }

  /// Null if there is no array.
  const bool* flags() const { return to_read<bool>(held_); }

  /// Waits for the device.
  std::vector<unsigned char> on_host() const {
    std::vector<unsigned char> flags(held_.bytes());
    download(flags.data(), held_);
    return flags;
  }

  /// The number of set flags. Waits for the device, unless it has counted them before.
  int64_t count() const {
    if (!held_.buffer) return 0;
    return held_.ask(question::set_flags, [&] {
      const std::vector<unsigned char> flags = on_host();
      return answer{std::count(flags.begin(), flags.end(), 1), 0};
    })[0];
  }

 private:
  region held_;
  bool is_given_ = false;
};

/// SciPy's `size` or its `footprint`: `3`, `{3, 5}` or an array.
struct neighbourhood {
  per_axis<integer> size;
  flag_array footprint;

  neighbourhood() = default;
  neighbourhood(std::initializer_list<integer> sizes) : size(sizes) {}
  template <std::convertible_to<per_axis<integer>> Sizes>
  neighbourhood(const Sizes& sizes) : size(sizes) {}
  template <array_like X>
  neighbourhood(const X& x) : footprint(x) {}
};

/// The matrix of `affine_transform`, on the host: rows in braces, a diagonal in braces, or an
/// array.
struct affine_matrix {
  dims shape;
  std::vector<double> values;

  affine_matrix(std::initializer_list<any_real> diagonal)
      : shape{diagonal.size()}, values(diagonal.begin(), diagonal.end()) {}
  affine_matrix(std::initializer_list<std::initializer_list<any_real>> rows)
      : shape{rows.size(), 0} {
    for (const auto& row : rows) {
      if (&row != rows.begin() && integer(row.size()) != shape[1]) {
        fail<shape_error>("affine_transform: the matrix has rows of ", shape[1], " and ",
                          row.size(), " values");
      }
      shape[1] = integer(row.size());
      values.insert(values.end(), row.begin(), row.end());
    }
  }
  template <class T>
  affine_matrix(const host_array<T>& x) : shape(x.shape()), values(x.begin(), x.end()) {}
  /// Waits for the device.
  template <array_like X>
  affine_matrix(const X& x) : affine_matrix(x.copy_to_host()) {}
};

}  // namespace devarray::detail::image
