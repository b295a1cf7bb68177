// The same tree, launched with ITEMS = 2: each work-item adds two elements as it loads them (see tree.cl).
// Nobody idles through the first step any more, twice the loads are in flight, and half as many groups
// climb the tree.

#include "reduce/sequential.cl"
