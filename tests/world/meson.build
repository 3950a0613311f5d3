suites += {'world': files('delta_test.c', 'hash_test.c', 'space_test.c', 'world_test.c')}
