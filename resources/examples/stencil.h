// Shared by both kernels: the five-point update of the heat equation, and a read that clamps at the edges.
#pragma once

float relax(float centre, float left, float right, float above, float below) {
    return 0.5f * centre + 0.125f * (left + right + above + below);
}

float at(global const float* field, int x, int y, int n) {
    return field[(size_t)clamp(y, 0, n - 1) * n + clamp(x, 0, n - 1)];
}
