suites += {'env': files(
  '../replay/tape.c',
  '../replay/planted.c',
  'batch_test.c',
  'coding_test.c',
  'declaration_test.c',
  'duel_test.c',
  'mask_test.c',
  'secrecy_test.c',
  'trial.c',
)}
