// The options of the functions in fft/functions.hpp.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/scalar/plain_arguments.hpp>

#include <cstdint>
#include <optional>

namespace devarray::detail {

/// A transform's length, or `_` for the input's (NumPy's `None`).
template <class N>
concept fft_length = std::integral<N> || one_of<N, integer, all_t>;

inline std::optional<integer> optional_length(integer n) { return n; }
inline std::optional<integer> optional_length(all_t /*tag*/) { return std::nullopt; }

}  // namespace devarray::detail

namespace devarray::fft {

/// Which direction is divided by the length: the inverse, both (by its root), or the forward one.
enum class norm : std::uint8_t { backward, ortho, forward };

/// The options of the transforms along one axis.
struct options {
  std::optional<integer> n{};  ///< The signal's length. The input is cut, or padded with zeros.
  integer axis = -1;
  devarray::fft::norm norm = devarray::fft::norm::backward;
};

/// The options of the transforms along several axes.
struct nd_options {
  detail::named_only tag{};
  dims s{};     ///< The signal's length along each of the axes; −1 keeps the input's.
  dims axes{};  ///< By default the last two for a 2-D form, else the last `s.size()`, else all.
  devarray::fft::norm norm = devarray::fft::norm::backward;
};

/// The options of `dct` and `idct`.
struct dct_options {
  integer type = 2;            ///< From 1 to 4.
  std::optional<integer> n{};  ///< The length. The input is cut, or padded with zeros.
  integer axis = -1;
  devarray::fft::norm norm = devarray::fft::norm::backward;
  /// Whether to weight the end points so that the matrix is orthogonal. By default, under `ortho`.
  std::optional<bool> orthogonalize{};
};

/// The options of `next_fast_len`.
struct next_fast_len_options {
  bool real = false;  ///< Whether the signal is real, which leaves out the factor 7.
};

/// The options of the non-uniform transforms.
struct nufft_options {
  double eps = 1e-6;  ///< The relative error allowed: down to 1e-12, or 1e-6 in single precision.
  std::optional<int> isign{};  ///< The exponent's sign: by default +1 for type 1, −1 for type 2.
  int modeord = 0;  ///< 0 puts the modes in increasing order, and 1 in the order of `fft`.
};

/// How the host back end chooses among FFTW's algorithms. cuFFT has no such choice.
enum class planning : std::uint8_t {
  estimate,  ///< At once, by rule or from FFTW's wisdom. The default.
  measure    ///< By timing them, which can take seconds for each new large shape.
};

/// The most that the plan cache holds, over all devices.
struct plan_cache_limits {
  integer plans = 128;
  integer bytes = int64_t{1} << 30;
};

/// What `plan_cache_info()` returns.
struct plan_cache_state {
  int64_t plans = 0;   ///< Plans held now.
  int64_t bytes = 0;   ///< An estimate of their tables. They hold no work areas.
  int64_t hits = 0;    ///< Calls that found their plan, since the program began.
  int64_t misses = 0;  ///< Calls that made one.
  plan_cache_limits limits{};
};

}  // namespace devarray::fft
