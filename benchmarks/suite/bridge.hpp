// What a C++ contender gives the suite: jobs with the names of rows. bridge.cpp serves them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

/// A contiguous array, on its way from or to NumPy.
struct plain_array {
  std::string type;  ///< NumPy's code, such as "f4".
  std::vector<std::int64_t> shape;
  std::vector<char> bytes;

  plain_array(std::string code, std::vector<std::int64_t> extents);

  std::int64_t size() const;

  template <class T>
  const T* values() const {
    return reinterpret_cast<const T*>(bytes.data());
  }
};

/// They last only while the job is being made.
using inputs = std::span<const plain_array>;

/// A workload with its inputs in place.
struct job {
  std::function<void()> run;
  std::function<std::vector<plain_array>()> run_for_results;
  std::function<void()> wait = [] {};
};

using job_maker = std::function<job(inputs)>;

/// Each source of a contender defines one of these.
struct job_list {
  job_list(std::initializer_list<std::pair<const char*, job_maker>> jobs);
};

/// The tables' N and SIDE, for the present job.
std::int64_t problem_size();
std::int64_t problem_side();

/// NumPy's code for a number, or for a complex one.
template <class T>
std::string type_code() {
  char kind = std::is_unsigned_v<T> ? 'u' : std::is_integral_v<T> ? 'i' : 'f';
  if constexpr (std::is_same_v<T, bool>) kind = 'b';
  if constexpr (requires(T value) { value.imag(); }) kind = 'c';
  return std::string(1, kind).append(std::to_string(sizeof(T)));
}

/// A copy of values on the host.
template <class T>
plain_array plain_copy(const T* values, std::int64_t count) {
  plain_array copy(type_code<T>(), {count});
  std::copy_n(reinterpret_cast<const char*>(values), copy.bytes.size(), copy.bytes.data());
  return copy;
}
