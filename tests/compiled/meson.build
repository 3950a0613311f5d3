suites += {'compiled': files(
  'compare.c',
  'deciders.c',
  'effects.c',
  'expressions.c',
  'generate.c',
  'grammar.c',
  'random_games_test.c',
  'scenario.c',
  'searches.c',
  'sieve_test.c',
  'vicinity_test.c',
)}
