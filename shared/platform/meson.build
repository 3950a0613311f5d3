# The portable files make no system call. A port supplies a folder that defines what posix/ does.
platform_sources = files(
  'async_writer.c',
  'discovery.c',
  'draft.c',
  'files.c',
  'game_files.c',
  'jobs.c',
  'module.c',
  'paths.c',
  'pool.c',
  'udp.c',
  'udp_endpoints.c',
  'udp_impairment.c',
  'udp_window.c',
)
platform_libraries = [dependency('libenet')]

platform_sources += files(
  'posix/clock.c',
  'posix/converter.c',
  'posix/crash.c',
  'posix/disk.c',
  'posix/file_system.c',
  'posix/files.c',
  'posix/library.c',
  'posix/machine.c',
  'posix/paths.c',
  'posix/process.c',
  'posix/shell.c',
  'posix/signals.c',
  'posix/sockets.c',
  'posix/thread.c',
)
platform_libraries += [cc.find_library('dl', required: false), dependency('iconv'), dependency('threads')]
# Only this folder and the tests are compiled with these, so a POSIX call elsewhere is an error.
system_args = ['-D_POSIX_C_SOURCE=200809L', '-D_FILE_OFFSET_BITS=64']

no_platform_sources = files('none.c')
