# The Python package's tests. They share one process, since NumPy and pandas are slow to import.
python_env = environment({
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.project_build_root() / 'client/python',
  'TACTUS_BUILD': meson.project_build_root(),
  'TACTUS_SOURCE': meson.project_source_root(),
  'OPENBLAS_NUM_THREADS': '1',
  # Python does not free everything as it exits, so the C suites look for the library's leaks.
  'ASAN_OPTIONS': 'abort_on_error=1:intercept_strstr=0:detect_leaks=0',
  'UBSAN_OPTIONS': 'halt_on_error=1:abort_on_error=1:print_stacktrace=1',
})

# Python is not sanitized, so the sanitizer's runtime has to be loaded ahead of it. C++'s goes with
# it, or the sanitizer would fail when pandas throws. Clang does not link its runtime to a library.
sanitizers = get_option('b_sanitize')
runs_python_tests = has_package and (sanitizers == 'none' or
                                     (cc.get_id() == 'gcc' and sanitizers != 'thread'))
if runs_python_tests and sanitizers.contains('address')
  runtime = run_command(cc.cmd_array(), '-print-file-name=libasan.so', check: true).stdout().strip()
  python_env.set('LD_PRELOAD', runtime + ' libstdc++.so.6')
  python_env.set('PYTHONMALLOC', 'malloc')
endif

if runs_python_tests
  test('python', package_python,
    args: ['-X', 'faulthandler', '-m', 'unittest', 'discover', '-v'],
    workdir: meson.current_source_dir(),
    depends: [package, programs], env: python_env, timeout: 600)
endif
