# Linked to the core alone. The shared library refuses undefined symbols, so it shows that no part of
# the core needs the platform, whether or not this program uses that part.
programs += executable('core-alone', 'core_alone.c',
  link_with: libtactus_core.get_shared_lib(), include_directories: public_includes)
