library_sources += files(
  'box_tree.c',
  'index.c',
  'obstacle.c',
  'queries.c',
)
wide_sources += files('box_tree_wide.c')
