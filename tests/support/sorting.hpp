// Sorting random rows, against the standard library.
#pragma once

#include "arrays.hpp"

#include <devarray/sort.hpp>

#include <algorithm>
#include <numeric>
#include <random>

template <class T>
std::vector<T> random_bits(std::int64_t count, std::uint64_t mask) {
  std::mt19937_64 random(mask);
  std::vector<T> numbers(static_cast<std::size_t>(count));
  for (T& number : numbers) number = static_cast<T>(random() & mask);
  return numbers;
}

/// Checks `sort` and `argsort` of rows against the standard library.
template <class T>
void check_rows(std::int64_t rows, std::int64_t length, std::uint64_t mask = ~std::uint64_t{0}) {
  CAPTURE(rows, length, mask, sizeof(T));
  const std::vector<T> a = random_bits<T>(rows * length, mask);
  std::vector<T> sorted = a;
  longs order(a.size());
  for (std::int64_t start = 0; start < rows * length; start += length) {
    const auto row = a.begin() + start;
    const auto indices = order.begin() + start;
    std::sort(sorted.begin() + start, sorted.begin() + start + length);
    std::iota(indices, indices + length, 0);
    std::sort(indices, indices + length,
              [&](auto i, auto j) { return std::pair(row[i], i) < std::pair(row[j], j); });
  }
  const auto x = da::to_device(a, {rows, length});
  CHECK((values(da::sort(x)) == sorted));
  CHECK((values(da::argsort(x)) == order));
}

/// Checks that `partition` and `argpartition` permute each row, and part it at each of `places`.
template <class T>
void check_partitions(std::int64_t rows, std::int64_t length, const longs& places,
                      std::uint64_t mask = ~std::uint64_t{0}) {
  CAPTURE(rows, length, places, mask, sizeof(T));
  const std::vector<T> a = random_bits<T>(rows * length, mask);
  const auto x = da::to_device(a, {rows, length});
  std::vector<T> parted = values(da::partition(x, places));
  longs order = values(da::argpartition(x, places));
  std::vector<T> picked(a.size());
  for (std::int64_t start = 0; start < rows * length; start += length) {
    const auto indices = order.begin() + start;
    std::transform(indices, indices + length, picked.begin() + start, [&](std::int64_t index) {
      return a.at(static_cast<std::size_t>(start + index));
    });
    std::sort(indices, indices + length);
    CHECK((indices[0] == 0 && indices[length - 1] == length - 1 &&
           std::adjacent_find(indices, indices + length) == indices + length));
    std::vector<T> sorted(a.begin() + start, a.begin() + start + length);
    std::sort(sorted.begin(), sorted.end());
    for (const auto row : {parted.begin() + start, picked.begin() + start}) {
      for (const std::int64_t place : places) {
        const auto kth = row + ((place + length) % length);
        CHECK(*std::max_element(row, kth + 1) == *kth);
        CHECK(*std::min_element(kth, row + length) == *kth);
      }
      std::sort(row, row + length);
      CHECK(std::equal(sorted.begin(), sorted.end(), row));
    }
  }
}
