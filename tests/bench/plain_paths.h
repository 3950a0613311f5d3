/* A* as a competent programmer would write it for a grid: the rival in bench-paths. */
#ifndef TESTS_BENCH_PLAIN_PATHS_H
#define TESTS_BENCH_PLAIN_PATHS_H

#include "content/maps/map.h"

typedef struct plain_paths plain_paths;

plain_paths *plain_paths_create(const tac_map *map);
void plain_paths_destroy(plain_paths *paths);
/* The length in cells, or -1. */
double plain_paths_find(plain_paths *paths, tac_map_trip trip);

#endif
