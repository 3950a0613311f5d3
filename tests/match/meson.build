suites += {'match': files(
  'dataset_test.c',
  'driver_test.c',
  'edges_test.c',
  'games.c',
  'input_test.c',
  'reflect_test.c',
  'reload_test.c',
  'timeline_test.c',
  'view_test.c',
)}
suites += {'prediction': files(
  'client.c',
  'games.c',
  'marks_test.c',
  'predictor_test.c',
  'sync_test.c',
)}
