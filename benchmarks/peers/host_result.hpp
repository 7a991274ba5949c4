// Jobs whose result is a plain buffer on the host.
#pragma once

#include "../suite/bridge.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <new>

/// On huge pages, as devarray's and NumPy's arrays are. Copies share the values.
template <class T>
class buffer {
 public:
  explicit buffer(std::int64_t size) : size_(size) {
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    const std::size_t bytes =
        ((static_cast<std::size_t>(size) * sizeof(T) / huge_page) + 1) * huge_page;
    values_.reset(static_cast<T*>(std::aligned_alloc(huge_page, bytes)), std::free);
    if (!values_) throw std::bad_alloc();
    madvise(values_.get(), bytes, MADV_HUGEPAGE);
  }
  explicit buffer(const plain_array& given) : buffer(given.size()) {
    std::copy_n(given.values<T>(), size_, data());
  }

  T* data() const { return values_.get(); }
  std::int64_t size() const { return size_; }

 private:
  std::shared_ptr<T> values_;
  std::int64_t size_;
};

/// The job `function(result)`, for a container with `data()` and `size()`.
template <class Result, class Function>
job fills(Result empty, Function function) {
  const auto result = std::make_shared<Result>(std::move(empty));
  return {[=] { function(*result); },
          [=] {
            function(*result);
            return std::vector{plain_copy(result->data(), std::ssize(*result))};
          }};
}
