library_sources += files(
  'acceptance.c',
  'batch.c',
  'choices.c',
  'coder.c',
  'compile.c',
  'default.c',
  'env.c',
  'episode.c',
  'observation.c',
  'specialise.c',
)
