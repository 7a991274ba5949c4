"""Transforms and products beside the libraries that specialise in them, called directly."""

from rows import Input, Row, Table

# fmt: off
INPUTS = {
    "z": Input("c16", "r.random(2 * N).view('c16')"),
    "plane": Input("c16", "r.random((SIDE, 2 * SIDE)).view('c16')"),
    "a4": Input("f4", "r.random((SIDE, SIDE))"),
    "b4": Input("f4", "r.random((SIDE, SIDE))"),
    "a8": Input("f8", "r.random((SIDE, SIDE))"),
    "b8": Input("f8", "r.random((SIDE, SIDE))"),
    "x": Input("f8", "r.uniform(-np.pi, np.pi, N)"),
    "y": Input("f8", "r.uniform(-np.pi, np.pi, N)"),
    "near_x": Input("f8", "r.uniform(-0.01, 0.01, N)"),
    "near_y": Input("f8", "r.uniform(-0.01, 0.01, N)"),
    "c": Input("c16", "r.standard_normal(2 * N).view('c16')"),
}

ROWS = [
    # Estimates come first, or they would use what FFTW learns by measuring.
    Row("fft, estimated plan", "sf.fft(z)", "da::fft::fft(z)"),
    Row("fft2, estimated plan", "sf.fft2(plane)", "da::fft::fft2(plane)"),
    Row("gemm float", "a4 @ b4", "da::matmul(a4, b4)"),
    Row("gemm double", "a8 @ b8", "da::matmul(a8, b8)"),
    Row("nufft 1-d type 1", "nufft.type1([x], c, [N])", "da::fft::nufft1(x, c, N)", finufft="finufft.nufft1d1(x, c, N, eps=1e-6)", reference_only=True, cupy=None, tolerance=1e-5, cap=20),
    Row("nufft 1-d type 2", "nufft.type2([x], c)", "da::fft::nufft2(x, c)", finufft="finufft.nufft1d2(x, c, eps=1e-6)", reference_only=True, cupy=None, tolerance=1e-5, cap=20),
    Row("nufft 2-d type 1", "nufft.type1([x, y], c, [SIDE, SIDE])", "da::fft::nufft1(x, y, c, {SIDE, SIDE})", finufft="finufft.nufft2d1(x, y, c, (SIDE, SIDE), eps=1e-6)", reference_only=True, cupy=None, tolerance=1e-5, cap=20),
    Row("nufft 2-d type 2", "nufft.type2([x, y], c.reshape(SIDE, SIDE))", "da::fft::nufft2(x, y, c.reshape({SIDE, SIDE}))", finufft="finufft.nufft2d2(x, y, c.reshape(SIDE, SIDE), eps=1e-6)", reference_only=True, cupy=None, tolerance=1e-5, cap=20),
    Row("nufft 1-d type 1, clustered", "nufft.type1([near_x], c, [N])", "da::fft::nufft1(near_x, c, N)", finufft="finufft.nufft1d1(near_x, c, N, eps=1e-6)", reference_only=True, cupy=None, tolerance=1e-5, cap=20),
    Row("nufft 1-d type 2, clustered", "nufft.type2([near_x], c)", "da::fft::nufft2(near_x, c)", finufft="finufft.nufft1d2(near_x, c, eps=1e-6)", reference_only=True, cupy=None, tolerance=1e-5, cap=20),
    Row("nufft 2-d type 1, clustered", "nufft.type1([near_x, near_y], c, [SIDE, SIDE])", "da::fft::nufft1(near_x, near_y, c, {SIDE, SIDE})", finufft="finufft.nufft2d1(near_x, near_y, c, (SIDE, SIDE), eps=1e-6)", reference_only=True, cupy=None, tolerance=1e-5, cap=20),
    Row("nufft 2-d type 2, clustered", "nufft.type2([near_x, near_y], c.reshape(SIDE, SIDE))", "da::fft::nufft2(near_x, near_y, c.reshape({SIDE, SIDE}))", finufft="finufft.nufft2d2(near_x, near_y, c.reshape(SIDE, SIDE), eps=1e-6)", reference_only=True, cupy=None, tolerance=1e-5, cap=20),
    Row("fft, measured plan", "sf.fft(z)", "da::fft::set_planning(da::fft::planning::measure); da::fft::fft(z)", cap=20),
    Row("fft2, measured plan", "sf.fft2(plane)", "da::fft::set_planning(da::fft::planning::measure); da::fft::fft2(plane)", cap=20),
]
# fmt: on

TABLE = Table(
    "libraries",
    INPUTS,
    ROWS,
    log2_share=-4,
    without=("PyTorch", "JAX"),
    hand_written=("FFTW or CBLAS",),
)
