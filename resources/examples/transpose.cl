// Transposes an n x n matrix. In a direct transpose, either the reads or the writes of neighbouring
// work-items are a whole row apart. `tiled` transposes each tile in local memory, so that both are coalesced.

kernel void naive(global const float* in, global float* out, uint n) {
    const size_t x = get_global_id(0);
    const size_t y = get_global_id(1);
    if (x < n && y < n) {
        out[x * n + y] = in[y * n + x];
    }
}

// The reverse of `naive`: the writes are coalesced and the reads are not.
kernel void gather(global const float* in, global float* out, uint n) {
    const size_t x = get_global_id(0);
    const size_t y = get_global_id(1);
    if (x < n && y < n) {
        out[y * n + x] = in[x * n + y];
    }
}

#ifdef TILE
// A group is TILE x ROWS work-items. PAD = 1 avoids bank conflicts when they read a column of the tile.
kernel void tiled(global const float* in, global float* out, uint n) {
    local float tile[TILE][TILE + PAD];
    const size_t left = get_group_id(0) * TILE;
    const size_t top = get_group_id(1) * TILE;
    const uint x = get_local_id(0);
    for (uint y = get_local_id(1); y < TILE; y += ROWS) {
        if (left + x < n && top + y < n) {
            tile[y][x] = in[(top + y) * n + left + x];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint y = get_local_id(1); y < TILE; y += ROWS) {
        if (top + x < n && left + y < n) {
            out[(left + y) * n + top + x] = tile[x][y];
        }
    }
}
#endif
