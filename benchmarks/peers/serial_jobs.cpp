// The examples' array forms as plain loops on one thread, built with devarray's own flags.
#include "host_result.hpp"

#include <array>
#include <cmath>
#include <limits>

namespace {

using std::int64_t;
using doubles = buffer<double>;

job busy_work(inputs given) {
  return fills(doubles(given[0].size()), [x = doubles(given[0])](const doubles& y) {
    std::transform(x.data(), x.data() + x.size(), y.data(), [](double value) {
      return std::sqrt(std::fmod(value, 13)) + std::sin(std::fmod(value, 50)) +
             std::sin(std::fmod(value, 51)) + std::sin(std::fmod(value, 52)) +
             std::sin(std::fmod(value, 53));
    });
  });
}

int escape_time(double re, double im) {
  constexpr int maxtime = 500;
  double x = 0;
  double y = 0;
  for (int i = 0; i < maxtime; ++i) {
    const double next_x = (x * x) - (y * y) + re;
    y = (2 * x * y) + im;
    x = next_x;
    if ((x * x) + (y * y) > 4) return i;
  }
  return maxtime;
}

job mandelbrot(inputs given) {
  return fills(buffer<int>(given[0].size()), [re = doubles(given[0]),
                                              im = doubles(given[1])](const buffer<int>& counts) {
    std::transform(re.data(), re.data() + re.size(), im.data(), counts.data(), escape_time);
  });
}

template <int Dimensions>
double squared_distance(const double* a, const double* b) {
  double sum = 0;
  for (int k = 0; k < Dimensions; ++k) sum += (a[k] - b[k]) * (a[k] - b[k]);
  return sum;
}

job distances(inputs given) {
  const int64_t atoms = given[0].shape[1];
  return fills(buffer<float>(given[0].size() / 3 * atoms),
               [atoms, xyz = doubles(given[0])](const buffer<float>& d) {
                 for (int64_t i = 0; i < xyz.size() / 3; ++i) {
                   const double* const molecule = xyz.data() + (i / atoms * atoms * 3);
                   for (int64_t j = 0; j < atoms; ++j) {
                     d.data()[(i * atoms) + j] = static_cast<float>(
                         std::sqrt(squared_distance<3>(xyz.data() + (3 * i), molecule + (3 * j))));
                   }
                 }
               });
}

job matmul(inputs given) {
  using floats = buffer<float>;
  const int64_t n = given[0].shape[0];
  return fills(floats(n * n), [n, a = floats(given[0]), b = floats(given[1])](const floats& c) {
    std::fill_n(c.data(), c.size(), 0);
    for (int64_t i = 0; i < n; ++i) {
      for (int64_t k = 0; k < n; ++k) {
        const float factor = a.data()[(i * n) + k];
        for (int64_t j = 0; j < n; ++j) c.data()[(i * n) + j] += factor * b.data()[(k * n) + j];
      }
    }
  });
}

job heat(inputs given) {
  const int64_t n = given[0].shape[0];
  return fills(doubles(n * n), [n, plate = doubles(given[0]),
                                spare = doubles(n * n)](const doubles& result) {
    double* u = result.data();
    double* next = spare.data();
    std::copy_n(plate.data(), n * n, u);
    std::copy_n(plate.data(), n * n, next);
    for (int step = 0; step < 100; ++step, std::swap(u, next)) {
      for (int64_t row = 1; row < n - 1; ++row) {
        for (int64_t i = (row * n) + 1; i < ((row + 1) * n) - 1; ++i) {
          next[i] = u[i] + (0.25 * (u[i - n] + u[i + n] + u[i - 1] + u[i + 1] - (4 * u[i])));
        }
      }
    }
  });
}

constexpr int64_t clusters = 8;
constexpr int64_t features = 4;

int64_t nearest(const double* point, const double* centres) {
  int64_t best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (int64_t c = 0; c < clusters; ++c) {
    const double distance = squared_distance<features>(point, centres + (c * features));
    if (distance < least) best = c;
    least = std::min(least, distance);
  }
  return best;
}

job kmeans(inputs given) {
  return fills(std::array<double, clusters * features>{},
               [points = doubles(given[0])](auto& centres) {
                 std::copy_n(points.data(), centres.size(), centres.data());
                 for (int iteration = 0; iteration < 10; ++iteration) {
                   double sums[clusters][features]{};
                   double counts[clusters]{};
                   for (int64_t at = 0; at < points.size(); at += features) {
                     const int64_t label = nearest(points.data() + at, centres.data());
                     for (int64_t f = 0; f < features; ++f) sums[label][f] += points.data()[at + f];
                     ++counts[label];
                   }
                   for (int64_t i = 0; i < clusters * features; ++i) {
                     const int64_t c = i / features;
                     if (counts[c] > 0) centres.data()[i] = sums[c][i % features] / counts[c];
                   }
                 }
               });
}

job option_pricing(inputs given) {
  const int64_t steps = given[0].shape[1];
  return fills(doubles(given[0].shape[0]),
               [steps, shocks = doubles(given[0])](const doubles& payoffs) {
                 for (int64_t path = 0; path < payoffs.size(); ++path) {
                   double price = 100;
                   double sum = 0;
                   for (int64_t step = 0; step < steps; ++step) {
                     price *= std::exp(2e-4 + (0.03 * shocks.data()[(path * steps) + step]));
                     sum += price;
                   }
                   payoffs.data()[path] = std::max((sum / static_cast<double>(steps)) - 105, 0.);
                 }
               });
}

const job_list listed{{"busy_work", busy_work},
                      {"mandelbrot ufunc", mandelbrot},
                      {"distances broadcast", distances},
                      {"matmul", matmul},
                      {"heat", heat},
                      {"kmeans", kmeans},
                      {"option_pricing", option_pricing}};

}  // namespace
