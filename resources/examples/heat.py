"""The right answer for heat.toml."""

import numpy as np
from numpy.typing import NDArray


def expected(now: NDArray[np.float32], STEPS: int) -> dict[str, NDArray[np.float64]]:
    plate = now.astype(np.float64)
    for _ in range(STEPS):
        wide = np.pad(plate, 1, mode="edge")
        around = wide[1:-1, :-2] + wide[1:-1, 2:] + wide[:-2, 1:-1] + wide[2:, 1:-1]
        plate = plate + 0.2 * (around - 4 * plate)
    return {"now": plate, "peaks": plate.max(axis=1)}
