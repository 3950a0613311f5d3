suites += {'world': files('changes_test.c', 'delta_test.c', 'hash_test.c', 'occupancy_test.c', 'space_test.c', 'world_test.c')}
