/* bitdoku: a Sudoku engine for one puzzle or millions. Every function may be called from any thread.
 *
 * A puzzle is 81 characters in row order: 1 to 9, and . or 0 for a blank. A solution is 81 digits, with no zero byte
 * after them. The functions for many puzzles use all cores, or as many as RAYON_NUM_THREADS says. */
#ifndef BITDOKU_H
#define BITDOKU_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BITDOKU_UNSOLVABLE = 0,
    BITDOKU_UNIQUE = 1,
    BITDOKU_MULTIPLE = 2,
    BITDOKU_CLASH = -1,     /* A digit appears twice in a row, column or box. */
    BITDOKU_BAD_CELL = -2,  /* A character is no cell, or the string ends early. */
    BITDOKU_BAD_ARGUMENT = -3, /* A null pointer, a stride below 81, a limit of 0, or an impossible size. */
    BITDOKU_INTERNAL = -4   /* A fault in bitdoku, or no thread could be started. */
};

/* Returns one of the codes above. For UNIQUE and MULTIPLE it writes a solution, which may replace the puzzle. */
int bitdoku_solve(const char *puzzle, char *solution);

/* Returns the number of solutions up to `limit`, or a negative code. */
int64_t bitdoku_count(const char *puzzle, uint64_t limit);

/* Solves `count` puzzles that start `stride` bytes apart: 81 if packed, or 82 for lines. Solutions are written with
 * the same stride, and may replace the puzzles; a puzzle without one leaves its place as it was. Each puzzle's code
 * goes in `statuses`. Returns 0, or a negative code. */
int bitdoku_solve_many(const char *puzzles, size_t count, size_t stride, char *solutions, int8_t *statuses);

/* Counts likewise. Each puzzle's count, or its negative code, goes in `counts`. */
int bitdoku_count_many(const char *puzzles, size_t count, size_t stride, uint64_t limit, int64_t *counts);

/* The signature of the field's benchmark harnesses. Returns the number of solutions up to `limit`, which is 0 for
 * clues that clash, and writes the first. `configuration` is ignored, and `guesses` may be null. An error is a
 * negative code, cast to size_t. */
size_t bitdoku_solver(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses);

#ifdef __cplusplus
}
#endif

#endif
