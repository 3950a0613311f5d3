suites += {'match': files(
  'driver_test.c',
  'edges_test.c',
  'games.c',
  'reflect_test.c',
  'timeline_test.c',
  'view_test.c',
)}
