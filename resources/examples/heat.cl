// Heat spreads over a plate whose edges let none out. Each launch of `diffuse` advances it by one step in
// time, and `hottest` then finds the highest temperature of each row.

kernel void diffuse(global const float* now, global float* next, int width, int height, float rate) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height) {
        return;
    }
    const float own = now[y * width + x];
    const float around = now[y * width + max(x - 1, 0)] + now[y * width + min(x + 1, width - 1)] +
                         now[max(y - 1, 0) * width + x] + now[min(y + 1, height - 1) * width + x];
    next[y * width + x] = own + rate * (around - 4 * own);
}

// One work-group takes each row. Its size must be a power of two.
kernel void hottest(global const float* plate, global float* peaks, int width, local float* best) {
    const int lane = get_local_id(0);
    const int y = get_global_id(1);
    float peak = -INFINITY;
    for (int x = lane; x < width; x += get_local_size(0)) {
        peak = fmax(peak, plate[y * width + x]);
    }
    best[lane] = peak;
    for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < reach) {
            best[lane] = fmax(best[lane], best[lane + reach]);
        }
    }
    if (lane == 0) {
        peaks[y] = best[0];
    }
}
