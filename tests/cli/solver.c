/* A small solver with the field's signature, and variants that misbehave on a puzzle with exactly 78 clues. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int fits(const char *grid, int cell, char digit) {
    int row = cell / 9, column = cell % 9, corner = row / 3 * 27 + column / 3 * 3;
    for (int i = 0; i < 9; i++)
        if (grid[row * 9 + i] == digit || grid[i * 9 + column] == digit || grid[corner + i / 3 * 9 + i % 3] == digit)
            return 0;
    return 1;
}

static size_t fill(char *grid, size_t limit, char *solution, size_t *guesses) {
    char *blank = memchr(grid, '.', 81);
    if (!blank) return memcpy(solution, grid, 81), 1;
    size_t found = 0;
    for (char digit = '1'; digit <= '9' && found < limit; digit++) {
        if (!fits(grid, blank - grid, digit)) continue;
        *blank = digit, ++*guesses;
        found += fill(grid, limit - found, solution, guesses);
        *blank = '.';
    }
    return found;
}

static int is_marked(const char *puzzle) {
    int blanks = 0;
    for (int i = 0; i < 81; i++) blanks += puzzle[i] == '.';
    return blanks == 3;
}

size_t right(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses) {
    char grid[81];
    memcpy(grid, puzzle, 81);
    *guesses = configuration;
    return fill(grid, limit, solution, guesses);
}

size_t wrong(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses) {
    size_t found = right(puzzle, limit, configuration, solution, guesses);
    if (is_marked(puzzle) && limit == 1) solution[0] = solution[1];
    return found;
}

size_t sleepy(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses) {
    if (is_marked(puzzle)) usleep(50000);
    return right(puzzle, limit, configuration, solution, guesses);
}

size_t crashing(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses) {
    if (is_marked(puzzle)) abort();
    return right(puzzle, limit, configuration, solution, guesses);
}

size_t looping(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses) {
    while (is_marked(puzzle)) sleep(1);
    return right(puzzle, limit, configuration, solution, guesses);
}

/* Never looks for a second solution. */
size_t hasty(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses) {
    return limit ? right(puzzle, 1, configuration, solution, guesses) : 0;
}

/* Never says that there is no solution. */
size_t hopeful(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses) {
    size_t found = right(puzzle, limit, configuration, solution, guesses);
    return found ? found : 1;
}

/* Prints each puzzle and its limit, so that a test can see what a cache would have seen. */
size_t telling(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses) {
    printf("%s %zu\n", puzzle, limit);
    fflush(stdout);
    return right(puzzle, limit, configuration, solution, guesses);
}
