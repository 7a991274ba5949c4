// Transforms, linear algebra, signals, random numbers, files and pictures.
#pragma once

#include <devarray/plot.hpp>

#include "expect.hpp"

inline void use_fft() {
  namespace fft = da::fft;
  const auto m = matrix();
  const auto v = vector();
  gives<cdouble>({5, 4}, fft::fft(m, {.n = 5, .axis = 0, .norm = fft::norm::ortho}));
  gives<cdouble>({5, 4}, fft::ifft(m, {.n = 5, .axis = 0, .norm = fft::norm::ortho}));
  gives<cdouble>({3, 3}, fft::rfft(m, {.norm = fft::norm::forward}));
  gives<cdouble>({3, 3}, fft::ihfft(m, {.norm = fft::norm::forward}));
  gives({3, 6}, fft::irfft(m, {.norm = fft::norm::backward}));
  gives({3, 6}, fft::hfft(m, {.norm = fft::norm::backward}));
  gives<cdouble>({6, 5}, fft::fft2(m, {.s = {5, 6}, .axes = {1, 0}}));
  gives<cdouble>({6, 5}, fft::ifft2(m, {.s = {5, 6}, .axes = {1, 0}}));
  gives<cdouble>({6, 5}, fft::fftn(m, {.s = {5, 6}, .axes = {1, 0}}));
  gives<cdouble>({6, 5}, fft::ifftn(m, {.s = {5, 6}, .axes = {1, 0}}));
  gives<cdouble>({3, 3}, fft::rfft2(m));
  gives<cdouble>({3, 3}, fft::rfftn(m));
  gives({3, 6}, fft::irfft2(m));
  gives({3, 6}, fft::irfftn(m));
  gives({5, 4}, fft::dct(m, {.type = 3, .n = 5, .axis = 0, .orthogonalize = false}));
  gives({5, 4}, fft::idct(m, {.type = 3, .n = 5, .axis = 0, .orthogonalize = false}));
  gives({3, 4}, fft::fftshift(m, 1));
  gives({3, 4}, fft::ifftshift(m, 1));
  gives({8}, fft::fftfreq(8, 0.5));
  gives({5}, fft::rfftfreq(8, 0.5));
  holds(fft::next_fast_len(13, {.real = true}) == 15);
  gives<cdouble>({6}, fft::nufft1(v, v, {6}, {.eps = 1e-3, .isign = -1, .modeord = 1}));
  gives<cdouble>({4}, fft::nufft2(v, v, m));
  const fft::nufft_plan plan(v, v, {5, 6});
  gives<cdouble>({4}, plan.nufft2(plan.nufft1(v)));
  fft::set_planning(fft::planning::measure);
  fft::set_planning(fft::planning::estimate);
  fft::set_plan_cache_limits({.plans = 16, .bytes = 1 << 26});
  fft::clear_plan_cache();
  const fft::plan_cache_state cache = fft::plan_cache_info();
  holds(cache.plans == 0 && cache.bytes == 0 && cache.hits + cache.misses >= 0 &&
        cache.limits.plans == 16);
}

inline void use_linalg() {
  namespace linalg = da::linalg;
  const auto m = matrix();
  const auto v = vector();
  const auto s = da::diag(v);
  gives({3}, da::dot(m, v));
  gives({3}, da::inner(m, v));
  gives({3}, da::vecdot(m, v));
  gives({3}, linalg::vecdot(m, v));
  gives({3}, linalg::matmul(m, v));
  gives({4, 4}, da::outer(v, v));
  gives({4, 4}, linalg::outer(v, v));
  gives({}, da::trace(s));
  gives({}, linalg::trace(s));
  gives({}, linalg::det(s));
  gives({}, linalg::cond(s));
  gives({}, linalg::norm(s));
  gives({3, 4}, da::matmul(m, s, {.tf32 = true}));
  gives({}, da::vdot(m, m));
  gives({3, 16}, da::kron(m, v));
  gives({4, 4}, da::tensordot(m, m, {0}, {0}));
  gives({}, linalg::tensordot(m, m, 2));
  gives({3, 4}, da::cross(m, m, {.axisa = 0, .axisb = 0, .axisc = 0}));
  gives({3, 4}, linalg::cross(m, m, 0));
  gives({4, 3}, da::einsum("ij,jk->ki", m, s));
  gives({4, 3}, linalg::matrix_transpose(m));
  gives({2}, linalg::diagonal(m, {.offset = 2}));
  gives({4}, linalg::solve(s, v));
  gives({4, 4}, linalg::inv(s));
  gives({4, 4}, linalg::matrix_power(s, 3));
  gives({4, 4}, linalg::cholesky(s, {.upper = true}));
  gives({}, linalg::slogdet(s).sign + linalg::slogdet(s).logabsdet);
  gives({3, 3}, linalg::qr(m, {.mode = linalg::qr_mode::reduced}).q);
  gives({3, 3}, linalg::qr(m, {.mode = linalg::qr_mode::complete}).q);
  gives({3, 4}, linalg::qr(m, {.mode = linalg::qr_mode::r}).r);
  gives({4, 4}, linalg::eigh(s, {.uplo = 'U'}).eigenvectors);
  gives({4}, linalg::eigvalsh(s));
  gives<cdouble>({4}, linalg::eig(s).eigenvalues);
  gives<cdouble>({4}, linalg::eigvals(s));
  const auto svd = linalg::svd(m, {.full_matrices = false, .hermitian = false});
  gives({3, 4}, da::matmul(svd.u * svd.s, svd.vh));
  gives({3}, linalg::svdvals(m));
  gives({4, 3}, linalg::pinv(m, {.rcond = 1e-9}));
  gives<int64_t>({}, linalg::matrix_rank(s, {.tol = 1e-9, .hermitian = true}));
  const auto fit = linalg::lstsq(m.transpose(), v, {.rcond = 1e-9});
  gives({3}, fit.x + fit.s + fit.rank);
  gives({0}, fit.residuals);
  gives({3, 1}, linalg::norm(m, 1, 1, da::keepdims));
  gives({3, 1}, linalg::vector_norm(m, 1, {.keepdims = true, .ord = 1}));
  gives({}, linalg::matrix_norm(m, {.ord = "nuc"}));
}

inline void use_signal() {
  namespace sig = da::signal;
  const auto m = matrix();
  const auto v = vector();
  const da::device_array<double> x = da::arange<double>(64);
  using method = sig::convolve_method;
  for (const auto how : {method::automatic, method::direct, method::fft}) {
    gives({3, 4}, sig::convolve(m, m, {.mode = da::convolve_mode::same, .method = how}));
  }
  gives({5, 7}, sig::correlate(m, m));
  gives({3, 7}, sig::fftconvolve(m, m, {.axes = 1}));
  gives({5}, sig::get_window({"kaiser", 8.6}, 5, {.fftbins = false}));
  gives<cdouble>({5, 4}, sig::hilbert(m, {.n = 5, .axis = 0}));
  gives({3, 6}, sig::resample(m, 6, {.axis = 1, .window = "hann", .domain = sig::domain::time}));
  gives<cdouble>({6}, sig::resample(da::fft::fft(v), 6, {.domain = sig::domain::freq}));
  holds(sig::resample_nonuniform(v, v, 6).size() == 6);
  for (const auto average : {sig::average::mean, sig::average::median}) {
    gives({9}, std::get<1>(sig::welch(x, {.fs = 2,
                                          .window = "hann",
                                          .nperseg = 8,
                                          .noverlap = 2,
                                          .nfft = 16,
                                          .detrend = sig::trend::linear,
                                          .return_onesided = true,
                                          .scaling = sig::scaling::density,
                                          .axis = 0,
                                          .average = average})));
  }
  using enum sig::boundary;
  for (const auto boundary : {none, zeros, constant, even, odd}) {
    gives({5}, std::get<0>(sig::stft(x, {.nperseg = 8,
                                         .detrend = sig::trend::none,
                                         .boundary = boundary,
                                         .padded = false,
                                         .scaling = sig::scaling::spectrum})));
  }
  using enum sig::spectrogram_mode;
  for (const auto mode : {psd, magnitude, angle, phase}) {
    gives({5, 9}, std::get<2>(sig::spectrogram(
                      x, {.nperseg = 8, .detrend = sig::trend::constant, .mode = mode})));
  }
}

inline void use_filters() {
  namespace sig = da::signal;
  const da::device_array<double> x = da::arange<double>(64);
  const auto [b, a] = sig::butter(2, {10, 20}, {.btype = sig::btype::bandpass, .fs = 100});
  const auto sos = sig::cheby1<sig::output::sos>(4, 1, 0.2);
  gives<cdouble>({3}, sig::butter<sig::output::zpk>(3, 1, {.analog = true}).p);
  gives({3}, sig::iirnotch(50, 30, {.fs = 1000}).a);
  gives({9}, sig::firwin(9, 0.3, {.window = "hann", .pass_zero = false, .scale = true}));
  gives({5},
        sig::savgol_coeffs(5, 2, {.deriv = 1, .delta = 2, .pos = 4, .use = sig::savgol_use::dot}));
  gives<cdouble>({8}, sig::freqz(b, a, {.worN = 8, .whole = true}).h);
  gives({512}, sig::freqz_sos(sos).w);
  gives({4}, sig::lfilter(b, a, x, {.axis = 0, .zi = sig::lfilter_zi(b, a)}).zf);
  gives({64}, sig::sosfilt(sos, x, {.zi = sig::sosfilt_zi(sos)}).y);
  gives({64}, sig::filtfilt({1, 1}, {2, 1}, x, {.padtype = sig::padtype::even, .padlen = 3}));
  gives({64}, sig::sosfiltfilt(sos, x));
  gives({64}, sig::savgol_filter(x, 5, 2, {.mode = sig::savgol_mode::constant, .cval = 1}));
  gives({64}, sig::detrend(x, {.type = sig::trend::linear, .bp = {10, 20}}));
  gives({64}, sig::upfirdn({1, 1}, x, 2, 2, {.mode = sig::padtype::wrap}));
  gives({96}, sig::resample_poly(x, 3, 2, {.window = "hann", .padtype = sig::padtype::line}));
  gives({16}, sig::decimate(x, 4, {.n = 8, .ftype = sig::ftype::fir, .zero_phase = false}));
  gives({68}, sig::oaconvolve(x, b));
  gives({5, 7}, sig::convolve2d(matrix(), matrix(), {.boundary = sig::boundary2d::symm}));
  gives({64}, std::get<1>(sig::istft(std::get<2>(sig::stft(x, {.nperseg = 8})))));
  gives({33}, std::get<1>(sig::periodogram(x)));
  gives<cdouble>({5}, std::get<1>(sig::csd(x, x, {.nperseg = 8})));
  gives({64}, sig::chirp(x, 0.1, 64, 0.4, {.method = sig::chirp_method::quadratic, .phi = 90}));
  gives({0},
        sig::find_peaks(x, {.height = 1, .distance = 2, .width = {da::_, 3}}).properties.widths);
  gives({6}, sig::resample_nonuniform_plan(x, 6)(x));
}

inline void use_random() {
  auto m = matrix();
  const auto v = vector();
  da::random::generator g(42);
  gives({2, 3}, g.random({2, 3}));
  gives({2, 3}, g.standard_normal({2, 3}));
  gives({2, 3}, g.standard_exponential({2, 3}));
  gives({2, 3}, g.uniform(0, 1, {2, 3}));
  gives({2, 3}, g.normal(0, 1, {2, 3}));
  gives<float>({5}, g.exponential<float>(2, 5));
  gives<int64_t>({2, 4}, g.poisson(v, {2, 4}));
  gives<int>({5}, g.integers<int>(1, 6, 5, {.endpoint = true}));
  gives<int64_t>({5}, g.permutation(5));
  gives({3, 4}, g.permutation(m, 1));
  gives<int64_t>({5}, g.choice(52, 5, {.replace = false}));
  gives({3, 5}, g.choice(m, 5, {.p = v / 10, .axis = 1}));
  gives({5}, g.lognormal(0, 1, 5));
  gives({5}, g.laplace(0, 1, 5));
  gives({5}, g.gamma(2, 3, 5));
  gives({5}, g.standard_gamma(2, 5));
  gives({5}, g.beta(2, 3, 5));
  gives({5}, g.chisquare(2, 5));
  gives({5}, g.standard_t(2, 5));
  gives<int64_t>({5}, g.binomial(9, 0.5, 5));
  gives<int64_t>({5, 2}, g.multinomial(9, {0.5, 0.5}, 5));
  gives({5, 2}, g.multivariate_normal({0, 1}, {{2, 1}, {1, 2}}, {5}));
  g.shuffle(m, 1);
  holds(da::sum(m(0)).item() == 10);
}

inline void use_special() {
  namespace special = da::special;
  const auto m = matrix();
  gives({3, 4}, special::gamma(m) + special::gammaln(m) + special::erfinv(m) + special::ndtr(m));
  gives({3, 4}, special::expit(m) + special::i0(m) + special::j0(m) + special::j1(m));
  gives({3, 4}, special::softmax(m, 1));
  gives({3, 1}, special::logsumexp(m, 1, da::keepdims));
  holds(special::gamma(5) == 24);
}

inline void use_files() {
  const auto m = matrix();
  const auto v = vector();
  da::save("m.npy", m);
  gives<float>({3, 4}, da::load<float>("m.npy"));
  da::savez("m.npz", m, v);
  gives({4}, da::load_npz("m.npz").load<double>("arr_1"));
  da::savez_compressed("m.npz", {{"m", m}, {"v", v}});
  const da::npz_file archive = da::load_npz("m.npz");
  holds(archive.files().size() == 2 && archive.contains("v"));
  da::savetxt("m.csv", m,
              {.fmt = "%.1f", .delimiter = ';', .header = "h", .footer = "f", .comments = "%"});
  gives({2, 1}, da::loadtxt<double>("m.csv", {.comments = "%",
                                              .delimiter = ';',
                                              .decimal = '.',
                                              .skiprows = 1,
                                              .usecols = {1},
                                              .ndmin = 2,
                                              .max_rows = 2}));

  da::plot::line("m.png", v);
  da::plot::line(
      "m.png", v, v,
      {.title = "t", .xlabel = "x", .ylabel = "y", .size = {.width = 400, .height = 300}});
  da::plot::line("m.png", {{v, v, "a"}, {v, "b"}}, {.xlim = {{0, 5}}, .ylim = {{0, 5}}});
  for (const auto origin : {da::plot::origin::upper, da::plot::origin::lower}) {
    da::plot::imshow("m.png", m,
                     {.title = "t",
                      .xlabel = "x",
                      .ylabel = "y",
                      .extent = {{0, 1, 0, 1}},
                      .origin = origin,
                      .vmin = 0,
                      .vmax = 9,
                      .bar_label = "b",
                      .stretch = true});
  }
}
