/* What programs written against the released header rely on. Add to this test; never loosen it. */
#include "bitdoku.h"

int (*const solve)(const char *, char *) = bitdoku_solve;
int64_t (*const count)(const char *, uint64_t) = bitdoku_count;
int (*const solve_many)(const char *, size_t, size_t, char *, int8_t *) = bitdoku_solve_many;
int (*const count_many)(const char *, size_t, size_t, uint64_t, int64_t *) = bitdoku_count_many;
size_t (*const solver)(const char *, size_t, uint32_t, char *, size_t *) = bitdoku_solver;

_Static_assert(BITDOKU_UNSOLVABLE == 0 && BITDOKU_UNIQUE == 1 && BITDOKU_MULTIPLE == 2, "the statuses");
_Static_assert(BITDOKU_CLASH == -1 && BITDOKU_BAD_CELL == -2, "the faults of a puzzle");
_Static_assert(BITDOKU_BAD_ARGUMENT == -3 && BITDOKU_INTERNAL == -4, "the faults of a call");

int main(void) {
    return count(".2159786..9781625.865243197579182436642375981138964725986751342214639578753428619", 9) != 2;
}
