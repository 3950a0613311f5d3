test('window',
  executable('test-window', files('api_test.c', 'controls_test.c', 'easel.c', 'editors_test.c', 'harness.c',
    'hotkeys_test.c',
    'input_test.c', 'live_test.c', 'lobby_test.c', 'log_test.c', 'look_test.c', 'players_test.c',
    'prediction_test.c', 'reload_test.c', 'sandbox_test.c',
    'queues_test.c', 'saves_test.c', 'settings_test.c',
    'screens_test.c', 'sound_test.c', 'sprites_test.c', 'story_test.c', 'tiles_test.c', 'waiting_test.c',
    'watch_test.c'),
    dependencies: [test_dep, window_dep]),
  args: ['--jobs=2'], env: test_env, timeout: 600)
if has_window
  test('gamepad',
    executable('test-gamepad', files('gamepad_test.c', '../../client/window/sdl/gamepad.c'),
      c_args: '-U_REENTRANT', dependencies: [test_dep, window_dep, sdl]),
    env: test_env)
endif
program_tests += ['evening', 'window_controls', 'window_display', 'window_render', 'window_sdl_names',
  'window_sound']
