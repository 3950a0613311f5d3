suites += {'world': files('bvh_test.c', 'changes_test.c', 'delta_test.c', 'hash_test.c', 'occupancy_test.c', 'space_far_test.c', 'space_test.c', 'world_test.c')}
