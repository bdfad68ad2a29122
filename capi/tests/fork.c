/* Every function that uses threads works in a child that was forked after its parent had used them. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bitdoku.h"

#define PUZZLE ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9"
#define COUNT 50000

static int all_is_right(void) {
    static char puzzles[81 * COUNT];
    static int8_t statuses[COUNT];
    char blank[81];
    for (size_t index = 0; index < COUNT; index++) memcpy(puzzles + 81 * index, PUZZLE, 81);
    memset(blank, '.', sizeof blank);
    return bitdoku_solve_many(puzzles, COUNT, 81, puzzles, statuses) == 0 && statuses[COUNT - 1] == BITDOKU_UNIQUE &&
           bitdoku_count(blank, 500000) == 500000;
}

int main(void) {
    setenv("RAYON_NUM_THREADS", "3", 1);
    for (int generation = 0; generation < 3; generation++) {
        alarm(60); /* A hang ends the test. */
        if (!all_is_right()) return 1;
        int status = 0;
        if (fork() > 0) return wait(&status) < 0 || status != 0;
    }
    return 0;
}
