// One step of a 2D stencil on an n x n field. A group first copies its tile and a halo of one cell into local
// memory, so that each value is read from global memory about once instead of five times.

#include "stencil.h"

kernel void stencil(global const float* in, global float* out, int n, local float* tile) {
    const int pitch = WIDTH + 2;
    const int left = get_group_id(0) * WIDTH - 1;
    const int top = get_group_id(1) * HEIGHT - 1;
    for (int k = get_local_id(1) * WIDTH + get_local_id(0); k < pitch * (HEIGHT + 2); k += WIDTH * HEIGHT) {
        tile[k] = at(in, left + k % pitch, top + k / pitch, n);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const size_t x = get_global_id(0);
    const size_t y = get_global_id(1);
    const int own = (get_local_id(1) + 1) * pitch + get_local_id(0) + 1;
    if (x < n && y < n) {
        out[y * n + x] = relax(tile[own], tile[own - 1], tile[own + 1], tile[own - pitch], tile[own + pitch]);
    }
}

kernel void stencil_plain(global const float* in, global float* out, int n, local float* unused) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < n && y < n) {
        out[(size_t)y * n + x] = relax(at(in, x, y, n), at(in, x - 1, y, n), at(in, x + 1, y, n),
                                       at(in, x, y - 1, n), at(in, x, y + 1, n));
    }
}
