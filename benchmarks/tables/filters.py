"""Filters, rate changes, spectra and peaks beside scipy.signal."""

from rows import Input, Row, Table

# fmt: off
INPUTS = {
    "sos8": Input("f8", "ss.butter(8, 0.1, output='sos')"),
    "sos8f": Input("f4", "ss.butter(8, 0.1, output='sos').astype('f4')"),
    "num": Input("f8", "ss.butter(4, 0.2)[0]"),
    "den": Input("f8", "ss.butter(4, 0.2)[1]"),
    "waves": Input("f8", "np.sin(np.arange(N) / 500) + 0.01 * r.random(N)"),
    "ripples": Input("f8", "np.arange(2**16) + 3 * r.random(2**16)"),
    "frames": Input("c8", "(r.random((513, 2 * SIDE)) + 1j * r.random((513, 2 * SIDE))).astype('c8')"),
    "xd": Input("f8", "r.random(N)"),
    "x": Input("f4", "r.random(N, 'f4')"),
    "z": Input("c8", "r.random(N, 'f4').view('c8')"),
    "m": Input("f4", "r.random((SIDE, SIDE), 'f4')"),
    "s5": Input("f8", "r.random(10**5)"),
    "s3": Input("f8", "r.random(10**3)"),
    "taps": Input("f4", "r.random(31)"),
    "longtaps": Input("f4", "r.random(4097)"),
    "k5": Input("f4", "r.random((5, 5))"),
    "y": Input("f4", "r.random(N, 'f4') + 0.5"),
}

ROWS = [
    Row("sosfilt order 8", "ss.sosfilt(sos8, xd)", "da::signal::sosfilt(sos8, xd)"),
    Row("sosfilt float", "ss.sosfilt(sos8f, x)", "da::signal::sosfilt(sos8f, x)"),
    Row("sosfilt complex", "ss.sosfilt(sos8f, z)", "da::signal::sosfilt(sos8f, z)"),
    Row("sosfilt rows", "ss.sosfilt(sos8f, m)", "da::signal::sosfilt(sos8f, m)"),
    Row("sosfilt columns", "ss.sosfilt(sos8f, m, 0)", "da::signal::sosfilt(sos8f, m, {.axis = 0})"),
    Row("10^5 sosfilt", "ss.sosfilt(sos8, s5)", "da::signal::sosfilt(sos8, s5)"),
    Row("10^4 sosfilt", "ss.sosfilt(sos8, s5[:10000])", "da::signal::sosfilt(sos8, s5(slice(10000)))"),
    Row("10^3 lfilter", "ss.lfilter(num, den, s3)", "da::signal::lfilter(num, den, s3)"),
    Row("lfilter order 4", "ss.lfilter(num, den, xd)", "da::signal::lfilter(num, den, xd)"),
    Row("lfilter order 1", "ss.lfilter([0.1], [1, -0.9], xd)", "da::signal::lfilter({0.1}, {1, -0.9}, xd)"),
    Row("lfilter 31 taps", "ss.lfilter(taps, np.float32(1), x)", "da::signal::lfilter(taps, 1, x)"),
    Row("filtfilt", "ss.filtfilt(num, den, xd)", "da::signal::filtfilt(num, den, xd)"),
    Row("sosfiltfilt", "ss.sosfiltfilt(sos8, xd)", "da::signal::sosfiltfilt(sos8, xd)"),
    Row("savgol_filter", "ss.savgol_filter(xd, 21, 3)", "da::signal::savgol_filter(xd, 21, 3)"),
    Row("detrend", "ss.detrend(xd)", "da::signal::detrend(xd)"),
    Row("upfirdn 3/2", "ss.upfirdn(taps, x, 3, 2)", "da::signal::upfirdn(taps, x, 3, 2)"),
    Row("resample_poly 160/147", "ss.resample_poly(x, 160, 147)", "da::signal::resample_poly(x, 160, 147)"),
    Row("resample_poly columns", "ss.resample_poly(m, 1, 2)", "da::signal::resample_poly(m, 1, 2)"),
    Row("decimate", "ss.decimate(xd, 10)", "da::signal::decimate(xd, 10)"),
    Row("decimate fir", "ss.decimate(z, 10, ftype='fir')", "da::signal::decimate(z, 10, {.ftype = da::signal::ftype::fir})"),
    Row("oaconvolve", "ss.oaconvolve(x, longtaps[:501])", "da::signal::oaconvolve(x, longtaps(slice(501)))"),
    Row("convolve2d symm", "ss.convolve2d(m[:512], k5, 'same', 'symm')", "da::signal::convolve2d(m(slice(512)), k5, {.mode = da::convolve_mode::same, .boundary = da::signal::boundary2d::symm})"),
    Row("istft", "ss.istft(frames)[1]", "auto [t, s] = da::signal::istft(frames); s"),
    Row("periodogram", "ss.periodogram(x)[1]", "auto [f, s] = da::signal::periodogram(x); s"),
    Row("csd", "ss.csd(x, y, nperseg=1024)[1]", "auto [f, s] = da::signal::csd(x, y, {.nperseg = 1024}); s"),
    Row("chirp", "ss.chirp(xd, 10, 1, 500)", "da::signal::chirp(xd, 10, 1, 500)"),
    Row("find_peaks", "ss.find_peaks(xd)[0]", "da::signal::find_peaks(xd).peaks"),
    Row("find_peaks height", "ss.find_peaks(waves, height=0.9)[0]", "da::signal::find_peaks(waves, {.height = 0.9}).peaks"),
    Row("find_peaks distance", "ss.find_peaks(xd, distance=50)[0]", "da::signal::find_peaks(xd, {.distance = 50}).peaks"),
    Row("find_peaks width", "ss.find_peaks(xd, prominence=0.5, width=2)[0]", "da::signal::find_peaks(xd, {.prominence = 0.5, .width = 2}).peaks"),
    Row("find_peaks ramp", "ss.find_peaks(ripples, distance=5, prominence=0.5)[0]", "da::signal::find_peaks(ripples, {.distance = 5, .prominence = 0.5}).peaks"),
]
# fmt: on

TABLE = Table("filters", INPUTS, ROWS, log2_share=-2, cap=22, without=("PyTorch", "JAX"))
