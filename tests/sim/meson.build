suites += {'sim': files('determinism_test.c', 'siege_test.c', 'zombies_test.c')}

test('allocation',
  executable('test-allocation', 'allocation_test.c', '../env/trial.c', dependencies: test_dep,
    link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'),
  args: ['--jobs=2'], env: test_env, timeout: 600)
