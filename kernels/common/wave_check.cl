// Run before a kernel that uses a driver's own wave operations, from the same build. A driver is free to
// form its waves otherwise than wave.cl assumes; then the host falls back to local memory.

KERNEL void check_waves(global uint* failed) {
    local WaveScratch scratch;
    const uint lane = lane_id();
    const uint base = wave_id() + 1;
    Sum total;
    uint odd_lanes;
    const Sum before = wave_exclusive_sum(base + lane, &total, &scratch);
    const Sum sum = wave_sum(base + lane, &scratch);
    const uint rank = wave_rank(lane % 2 == 1, &odd_lanes, &scratch);
    const uint whole = WAVE_SIZE * base + WAVE_SIZE * (WAVE_SIZE - 1) / 2;
    if (before != lane * base + lane * (lane - 1) / 2 || total != whole || sum != whole || rank != lane / 2 ||
        odd_lanes != WAVE_SIZE / 2) {
        *failed = 1;
    }
}
