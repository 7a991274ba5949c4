// Expressions, elements and selections keep their values while other threads write their arrays.
#include "support/arrays.hpp"

#include <devarray/indexing.hpp>

#include <atomic>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <random>
#include <thread>

using da::_;
using da::slice;

namespace {

/// A value of ours, with the numbers that it must give for as long as it lives.
struct promise {
  std::function<doubles()> read;
  doubles expected;
  std::function<promise(std::size_t)> element_at{};
};

template <class X>
promise promise_of(X x, const doubles& expected) {
  // Through a pointer, so that the very same object is read on both threads.
  const auto held = std::make_shared<const X>(std::move(x));
  const auto element_at = [held, expected](std::size_t i) {
    return promise{[part = (*held)(i)] { return values(part); }, {expected[i]}};
  };
  return {[held] { return values(*held); }, expected, element_at};
}

class mailbox {
 public:
  void put(promise value) {
    const std::scoped_lock lock(guard_);
    slots_[next_++ % slots_.size()] = std::move(value);
  }

  promise get(std::size_t which) {
    const std::scoped_lock lock(guard_);
    return slots_[which % slots_.size()];
  }

 private:
  std::mutex guard_;
  std::array<promise, 6> slots_;
  std::size_t next_ = 0;
};

/// One thread's program. It writes only its own array, and reads what either thread has promised.
class random_program {
 public:
  random_program(unsigned seed, mailbox& shared) : random_(seed), shared_(shared) {}

  /// The number of wrong values.
  int run(int steps) {
    int wrong = 0;
    for (int step = 0; step < steps; ++step) {
      const std::size_t first = below(size - 1);
      const std::size_t stride = 1 + below(3);
      const std::size_t count = 1 + below(((size - 2 - first) / stride) + 1);
      const slice part(first, first + (count * stride) - stride + 1, stride);
      doubles seen;
      for (std::size_t i = 0; i < count; ++i) seen.push_back(model_[first + (i * stride)]);

      const std::size_t choice = below(12);
      if (choice < 3) {
        make_promise(choice, part, seen);
      } else if (choice < 8) {
        write(choice, part, first, stride, seen);
      } else if (const promise other = shared_.get(below(size)); other.read) {
        const promise taken = choice < 10 || !other.element_at
                                  ? other
                                  : other.element_at(below(other.expected.size()));
        wrong += taken.read() == taken.expected ? 0 : 1;
        if (choice == 11) shared_.put(taken);
      }
    }
    return wrong + (values(array_) == model_ ? 0 : 1);
  }

 private:
  static constexpr std::size_t size = 600;

  std::size_t below(std::size_t limit) { return random_() % limit; }

  void make_promise(std::size_t choice, const slice& part, doubles seen) {
    if (choice == 0) return shared_.put(promise_of(array_(part) + 0, seen));
    if (choice == 1) {
      return shared_.put({[element = array_(part)(0)] { return values(element); }, {seen[0]}});
    }
    // Made in place, since moving a selection would gather it.
    using selected = decltype(array_(da::arange(1)));
    const std::shared_ptr<const selected> held(  // NOLINT(modernize-make-shared)
        new selected(array_(part)(da::arange(seen.size()))));
    shared_.put({[held] { return values(*held); }, std::move(seen)});
  }

  void write(std::size_t choice, const slice& part, std::size_t first, std::size_t stride,
             const doubles& seen) {
    if (choice == 3) {
      array_ = array_ + 1;
      for (double& each : model_) ++each;
    } else if (choice == 4) {
      array_(first) = model_[first] = static_cast<double>(below(1000));
    } else if (choice == 5) {
      array_(slice(1, _))(part) = array_(part) + 1;
      for (std::size_t i = 0; i < seen.size(); ++i) model_[1 + first + (i * stride)] = seen[i] + 1;
    } else {
      array_(part) += 1;
      for (std::size_t i = 0; i < seen.size(); ++i) ++model_[first + (i * stride)];
    }
  }

  std::mt19937 random_;
  mailbox& shared_;
  da::device_array<double> array_ = da::zeros({size});
  doubles model_ = doubles(size);
};

template <class Work>
void on_two_threads(const Work& work) {
  std::thread other(work, 1);
  work(0);
  other.join();
}

}  // namespace

TEST_CASE("random programs on two threads keep every value", "[threads]") {
  const char* const given = std::getenv("DEVARRAY_SEED");  // NOLINT(concurrency-mt-unsafe)
  const auto seed = static_cast<unsigned>(given != nullptr ? std::stoul(given) : 1);
  CAPTURE(seed);
  mailbox shared;
  std::atomic<int> wrong = 0;
  on_two_threads([&](unsigned thread) {
    const da::stream_scope on{da::stream()};
    wrong += random_program((2 * seed) + thread, shared).run(8000);
  });
  CHECK(wrong == 0);
}

TEST_CASE("an expression on another thread keeps its values through a write", "[threads]") {
  auto u = da::zeros({20'000});
  int wrong = 0;
  for (int step = 0; step < 100; ++step) {
    std::thread reader([&wrong, step, frame = u.astype<float>()] {
      wrong += values(frame) == floats(20'000, static_cast<float>(step)) ? 0 : 1;
    });
    u += 1;
    reader.join();
  }
  CHECK(wrong == 0);
}

TEST_CASE("threads write their own elements from a shared expression", "[threads]") {
  for (int round = 0; round < 200; ++round) {
    auto a = da::arange(8.);
    const auto s = a + 10;
    on_two_threads([&](int thread) {
      for (int i = thread; i < 8; i += 2) a(i) = s(7 - i);
    });
    REQUIRE(values(a) == doubles{17, 16, 15, 14, 13, 12, 11, 10});
  }
}

TEST_CASE("threads scatter to their own elements", "[threads]") {
  auto a = da::zeros({8});
  on_two_threads([&](int thread) {
    const auto mine = da::arange(thread, 8, 2);
    for (int round = 0; round < 500; ++round) a(mine) += 1;
  });
  CHECK(values(a) == doubles(8, 500));
}
