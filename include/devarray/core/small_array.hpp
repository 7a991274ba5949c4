// An array whose length is known only at run time, and which allocates only if it is long.
#pragma once

#include <devarray/core/config.hpp>

#include <cstddef>
#include <new>
#include <span>

namespace devarray::detail {

template <class T>
class small_array {
 public:
  explicit small_array(std::size_t size)
      : first_(static_cast<T*>(size > most_inside ? ::operator new(size * sizeof(T)) : inside_)),
        size_(size) {
    for (T& each : *this) new (static_cast<void*>(&each)) T;
  }
  small_array(const small_array&) = delete;
  small_array& operator=(const small_array&) = delete;
  ~small_array() {
    for (T& each : *this) each.~T();
    if (size_ > most_inside) ::operator delete(static_cast<void*>(first_));
  }

  std::size_t size() const { return size_; }
  T* data() const { return first_; }
  T* begin() const { return first_; }
  T* end() const { return first_ + size_; }
  T& operator[](std::size_t index) const { return first_[index]; }
  std::span<T> all() const { return {first_, size_}; }

 private:
  static constexpr std::size_t most_inside = 12;

  alignas(T) std::byte inside_[most_inside * sizeof(T)];  // NOLINT(bugprone-sizeof-expression)
  T* first_;
  std::size_t size_;
};

}  // namespace devarray::detail
