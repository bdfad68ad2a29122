/* Uses each function once, and checks what it returns. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bitdoku.h"

#define PUZZLE ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9"
#define SOLUTION "321597864497816253865243197579182436642375981138964725986751342214639578753428619"
#define TWO_WAYS ".2159786..9781625.865243197579182436642375981138964725986751342214639578753428619"
#define CLASHING "44...7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9"
#define MISTYPED "q....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9"

#define CHECK(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #holds), exit(1)))

int main(void) {
    char solution[82] = {0};
    CHECK(bitdoku_solve(PUZZLE, solution) == BITDOKU_UNIQUE && strcmp(solution, SOLUTION) == 0);
    puts(solution);
    CHECK(bitdoku_count(TWO_WAYS, 1000) == 2);

    /* Lines of a file, solved in place. */
    char lines[] = PUZZLE "\n" TWO_WAYS "\n" CLASHING "\n" MISTYPED "\n";
    int64_t counts[4];
    int8_t statuses[4];
    CHECK(bitdoku_count_many(lines, 4, 82, 1000, counts) == 0);
    CHECK(counts[0] == 1 && counts[1] == 2 && counts[2] == BITDOKU_CLASH && counts[3] == BITDOKU_BAD_CELL);
    CHECK(bitdoku_solve_many(lines, 4, 82, lines, statuses) == 0 && strncmp(lines, SOLUTION "\n", 82) == 0);
    CHECK(statuses[1] == BITDOKU_MULTIPLE && statuses[2] == BITDOKU_CLASH && statuses[3] == BITDOKU_BAD_CELL);

    size_t guesses = 0;
    CHECK(bitdoku_solver(TWO_WAYS, 100, 0, solution, &guesses) == 2 && guesses == 1);
    CHECK(bitdoku_solver(CLASHING, 1, 0, solution, NULL) == 0);

    CHECK(bitdoku_solve("123", solution) == BITDOKU_BAD_CELL);
    CHECK(bitdoku_solve(NULL, solution) == BITDOKU_BAD_ARGUMENT && bitdoku_solve(PUZZLE, NULL) == BITDOKU_BAD_ARGUMENT);
    CHECK(bitdoku_solve_many(lines, 4, 80, lines, statuses) == BITDOKU_BAD_ARGUMENT);
    CHECK(bitdoku_solver(NULL, 1, 0, solution, NULL) == (size_t)BITDOKU_BAD_ARGUMENT);
    return 0;
}
