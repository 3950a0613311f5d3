suites += {'compiled': files(
  'broad_phase_test.c',
  'compare.c',
  'deciders.c',
  'effects.c',
  'expressions.c',
  'generate.c',
  'grammar.c',
  'prefilter_test.c',
  'random_games_test.c',
  'scenario.c',
  'searches.c',
)}
