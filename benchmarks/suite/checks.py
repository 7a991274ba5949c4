"""Whether a contender's results are NumPy's."""

import numpy as np
from rows import Row
from wire import Array

PIECE = 2**16  # Temporaries of this length stay in the cache.
TOLERANCES = {"float16": 4e-3, "float32": 1e-5, "float64": 1e-12}


def agrees(found: list[Array], expected: list[Array], row: Row) -> bool:
    if [each.size for each in found] != [each.size for each in expected]:
        return False
    check = moments_agree if row.random else values_agree
    return all(check(f.ravel(), e.ravel(), row) for f, e in zip(found, expected, strict=True))


def values_agree(found: Array, expected: Array, row: Row) -> bool:
    """Values that are not finite must be equal, and so must integers unless the row allows more."""
    may_differ = expected.dtype.kind in ("iufc" if row.tolerance else "fc")
    misses, allowed = 0, None
    for i in range(0, expected.size, PIECE):
        ours, theirs = found[i : i + PIECE], expected[i : i + PIECE]
        differs = ours != theirs
        if may_differ and differs.any():
            theirs = theirs.astype(np.result_type(theirs, np.float32))
            allowed = allowed_error(expected, row) if allowed is None else allowed
            with np.errstate(invalid="ignore", over="ignore"):
                differs &= ~(abs(ours - theirs) <= allowed) & ~(np.isnan(ours) & np.isnan(theirs))
        misses += int(np.count_nonzero(differs))
    return misses <= row.wrong_share * expected.size


def allowed_error(expected: Array, row: Row) -> float:
    magnitudes = (abs(expected[i : i + PIECE]) for i in range(0, expected.size, PIECE))
    largest = max(float(each.max(initial=0, where=np.isfinite(each))) for each in magnitudes)
    tolerance = TOLERANCES[expected.real.dtype.name] if row.tolerance is None else row.tolerance
    return tolerance * largest


def moments_agree(found: Array, expected: Array, _: Row) -> bool:
    """Four moments and the correlation of neighbours, each within six standard errors."""
    at = np.arange(0, expected.size - 1, max(1, expected.size // 2**18))
    centre, spread = expected[at].mean(dtype=float), expected[at].std(dtype=float)

    def terms(draws: Array) -> Array:
        z, following = ((draws[i].astype(float) - centre) / spread for i in (at, at + 1))
        return np.array([z, z * z, z * z * z, z * z * z * z, z * following])

    ours, theirs = terms(found), terms(expected)
    error = theirs.std(1) * np.sqrt(2 / at.size)
    return bool(np.all(abs(ours.mean(1) - theirs.mean(1)) <= 6 * error))
