# The Python package. This folder of the build tree gets a whole copy of it, so a program can import
# it with PYTHONPATH=build/client/python. Only a wheel installs it.
package_files = [
  '__init__.py',
  '_checks.py',
  '_commands.py',
  '_declarations.pyi',
  '_native.py',
  '_tables.py',
  '_values.py',
  'client.py',
  'env.py',
  'errors.py',
  'game.py',
  'gym/__init__.py',
  'gym/_shared.py',
  'gym/_snapshots.py',
  'gym/parallel.py',
  'gym/single.py',
  'gym/vector.py',
  'lobby.py',
  'match.py',
  'py.typed',
  'replay.py',
  'schema.py',
  'view.py',
]

# Debian's packages are for /usr/bin/python3, whichever Python is first on the PATH.
package_python = disabler()
wants_package = get_option('python').disable_auto_if(meson.is_subproject() or meson.is_cross_build())
if is_wheel
  package_python = import('python').find_installation(modules: 'cffi')
elif not wants_package.disabled()
  foreach name : ['python3', '/usr/bin/python3']
    candidate = find_program(name, required: false)
    if candidate.found() and run_command(candidate, '-c', 'import cffi, numpy', check: false).returncode() == 0
      package_python = candidate
      break
    endif
  endforeach
endif
has_package = not is_disabler(package_python)
wants_package.require(has_package, error_message: 'no python3 has both cffi and NumPy')
if not has_package
  subdir_done()
endif

package_folder = is_wheel ? package_python.get_install_dir(pure: true, subdir: 'tactus') : ''
package_library = shared_library('tactus',
  link_whole: libtactus.get_static_lib(),
  install: is_wheel,
  install_dir: package_folder)
package = custom_target('python-package',
  input: package_files,
  output: '_declarations.py',
  command: [package_python, files('../build_package.py'), meson.project_source_root() / 'shared/include',
            meson.current_source_dir(), '@OUTPUT@', package_library, '@INPUT@', '--', cc.cmd_array()],
  build_by_default: true,
  install: is_wheel,
  install_dir: package_folder)
if is_wheel
  foreach file : package_files
    package_python.install_sources(file, pure: true,
      subdir: file.contains('/') ? 'tactus' / import('fs').parent(file) : 'tactus')
  endforeach
endif
