// Values on the host, with a shape.
#pragma once

#include <devarray/array/print.hpp>
#include <devarray/core/system.hpp>

#include <algorithm>
#include <memory>

namespace devarray::detail {

/// The owner of host memory that is not from `new`.
class host_buffer_owner {
 public:
  host_buffer_owner() = default;
  host_buffer_owner(const host_buffer_owner&) = delete;
  host_buffer_owner& operator=(const host_buffer_owner&) = delete;
  virtual ~host_buffer_owner() = default;
};

struct host_release {
  std::align_val_t alignment{};
  host_buffer_owner* owner = nullptr;

  void operator()(void* values) const {
    if (owner == nullptr) ::operator delete(values, alignment);
    delete owner;
  }
};

struct pinned_access;

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// A shape and contiguous host memory in C order. It is a range, and has no arithmetic.
template <class T>
class host_array {
  static_assert(std::is_trivially_copyable_v<T>, "elements must be trivially copyable");

 public:
  using value_type = detail::host_type_t<T>;

  /// Shape (0,).
  host_array() = default;
  /// Zeros.
  explicit host_array(const dims& shape) : host_array(detail::access{}, shape) {
    std::uninitialized_value_construct(begin(), end());
  }
  /// The same, for `host_array<T> h({n})`, which could otherwise also mean a copy.
  template <std::integral I>
  explicit host_array(const I (&extent)[1]) : host_array(dims(extent[0])) {}
  host_array(const host_array& other) : host_array(detail::access{}, other.shape_) {
    std::copy(other.begin(), other.end(), begin());
  }
  host_array(host_array&& other) noexcept
      : shape_(std::exchange(other.shape_, {0})), values_(std::move(other.values_)) {}
  host_array& operator=(host_array other) noexcept {
    std::swap(shape_, other.shape_);
    std::swap(values_, other.values_);
    return *this;
  }
  ~host_array() = default;

  dims shape() const { return shape_; }
  int64_t shape(integer axis) const {
    return shape_[detail::normalize_axis("shape", axis, ndim())];
  }
  int ndim() const { return shape_.rank(); }
  int64_t size() const { return detail::product(shape_); }
  int64_t nbytes() const { return size() * int64_t{sizeof(value_type)}; }
  bool empty() const { return size() == 0; }
  /// Whether the memory came from `empty_pinned`, `zeros_pinned` or `copy_to_host_async`.
  bool is_pinned() const { return values_ && values_.get_deleter().owner != nullptr; }

  value_type* data() { return values_.get(); }
  const value_type* data() const { return values_.get(); }
  value_type* begin() { return data(); }
  value_type* end() { return data() + size(); }
  const value_type* begin() const { return data(); }
  const value_type* end() const { return data() + size(); }

  /// The element at a flat index, unchecked.
  value_type& operator[](integer index) { return data()[index.value]; }
  const value_type& operator[](integer index) const { return data()[index.value]; }

  /// The element with an index for every axis, counted from either end and checked.
  template <std::integral... Index>
  value_type& operator()(Index... index) {
    return data()[flat({index...})];
  }
  template <std::integral... Index>
  const value_type& operator()(Index... index) const {
    return data()[flat({index...})];
  }

  /// NumPy's layout.
  friend std::ostream& operator<<(std::ostream& out, const host_array& x) {
    return out << detail::printed(x.data(), sizeof(T), detail::printed_type<T>(), x.shape_);
  }

 private:
  friend struct detail::access;
  friend struct detail::pinned_access;

  static constexpr std::align_val_t alignment{std::max<std::size_t>(alignof(T), 16)};

  /// Takes pinned memory, and its owner.
  host_array(detail::access /*tag*/, const dims& shape, void* values,
             detail::host_buffer_owner* owner)
      : shape_(shape), values_(static_cast<value_type*>(values), {alignment, owner}) {}

  /// Uninitialised.
  host_array(detail::access /*tag*/, const dims& shape) : shape_(shape) {
    const auto bytes = static_cast<std::size_t>(detail::checked_size(shape, sizeof(T))) * sizeof(T);
    values_ = {
        static_cast<value_type*>(detail::allocate_on_host(bytes, alignment, "for a host_array")),
        {alignment}};
  }

  int64_t flat(std::initializer_list<integer> indices) const {
    if (indices.size() != shape_.size()) {
      detail::fail<index_error>(indices.size(), " indices for a host_array of shape ", shape_);
    }
    int64_t offset = 0;
    int axis = 0;
    for (const integer index : indices) {
      offset = (offset * shape_[axis]) + detail::normalize_index(index, shape_[axis], axis);
      ++axis;
    }
    return offset;
  }

  dims shape_{0};
  std::unique_ptr<value_type, detail::host_release> values_;
};

}  // namespace devarray::inline DEVARRAY_ABI
