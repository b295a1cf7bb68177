// The tree of sequential.cl, built with ITEMS = 2, so that each work-item adds two elements as it loads them
// (see tree.cl). Every work-item now does at least one addition, twice as many loads are in flight, and only
// half as many groups have to run the tree.

#include "reduce/sequential.cl"
