// A copy of the variant scan:hillis-steele.
// Exercise: scan.
//
// `tile` holds GROUP_SIZE values in local memory, one
// for each work-item. Replace each by the sum of those
// before it, so that tile[0] becomes 0, and return the
// sum of all of them.
//
// local_id() is this work-item's number in its group.

#include "scan/levels.cl"

Sum scan_tile(local Sum* tile) {
    // Your code here.
    return 0;
}
