"""The right answer for blur.toml. Pixels come as integers from 0 to 255, and go back on that scale."""

import numpy as np
from numpy.typing import NDArray


def expected(picture: NDArray[np.uint8], W: int, H: int, RADIUS: int) -> NDArray[np.float64]:
    wide = np.pad(picture, [(RADIUS, RADIUS), (RADIUS, RADIUS), (0, 0)], mode="edge")
    side = 2 * RADIUS + 1
    total = np.zeros(picture.shape)
    for y in range(side):
        for x in range(side):
            total += wide[y : y + H, x : x + W]
    total /= side**2
    return total
