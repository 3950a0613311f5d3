suites += {
  'collision': files('bodies_test.c', 'events_test.c', 'harness.c', 'properties_test.c', 'queries_test.c',
    'rays_test.c', 'reference.c', 'walls_test.c'),
}
