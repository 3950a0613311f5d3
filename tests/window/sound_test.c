/* What is heard, through a backend that takes notes. The view is 8 units wide, from 0 to 8. */
#include "window/easel.h"

#include "platform/files.h"
#include "sound/samples.h"

typedef struct listener {
    harness *harness;
    int32_t opened, loaded, played, stopped, music_changes;
    int32_t clip, voice; /* of the last sound that was played */
    uint32_t clips_heard;
    float lowest_pitch, highest_pitch, music_gain;
    size_t music_size;
    gains gains[VOICE_COUNT];
    bool has_no_device;
} listener;

static bool note_open(void *context)
{
    listener *heard = context;
    heard->opened++;
    return !heard->has_no_device;
}
static void note_load(void *context, int32_t clip, tac_bytes file, float seconds)
{
    listener *heard = context;
    (void)clip;
    heard->loaded += file.size && seconds > 0;
}
static void note_unload(void *context)
{
    listener *heard = context;
    heard->loaded = 0;
}
static void note_gains(void *context, int32_t channel, gains g)
{
    listener *heard = context;
    heard->gains[channel] = g;
}
static void note_play(void *context, int32_t channel, int32_t clip, float pitch, gains g)
{
    listener *heard = context;
    note_gains(context, heard->voice = channel, g);
    heard->played++;
    heard->clip = clip;
    heard->clips_heard |= 1U << clip;
    heard->lowest_pitch = min_float(heard->lowest_pitch, pitch);
    heard->highest_pitch = max_float(heard->highest_pitch, pitch);
}
static void note_stop(void *context, int32_t channel)
{
    listener *heard = context;
    (void)channel;
    heard->stopped++;
}
static void note_music(void *context, tac_bytes file)
{
    listener *heard = context;
    heard->music_changes++;
    heard->music_size = file.size;
}
static void note_music_gain(void *context, float gain)
{
    listener *heard = context;
    heard->music_gain = gain;
}

/* Writes a WAV file of that many samples, at 4,000 a second. */
static void write_sound(const char *path, size_t count)
{
    tac_buffer file = {0};
    tac_buffer_append(
        &file, "RIFF\0\0\0\0WAVEfmt \20\0\0\0\1\0\1\0\240\17\0\0\240\17\0\0\1\0\10\0data\0\0\0",
        44);
    tac_little_endian_put(file.data + 40, count, 4);
    while (count--) tac_buffer_byte(&file, 128);
    cr_assert(tac_file_write(path, tac_buffer_bytes(&file), true, NULL));
    tac_buffer_free(&file);
}

static listener *start_listening(void)
{
    harness *d = harness_open();
    listener *heard = TAC_NEW(listener);
    *heard = (listener){d, .lowest_pitch = 1, .highest_pitch = 1};
    d->app->sound.backend =
        (audio_backend){heard,      note_open, note_load,  note_unload,    note_play,
                        note_gains, note_stop, note_music, note_music_gain};
    write_sound("a.wav", 4000);
    write_sound("b.wav", 100);
    write_sound("c.wav", 102);
    return heard;
}

static void stop_listening(listener *heard)
{
    harness_close(heard->harness);
    free(heard);
}

/* A bell rings on the ticks that are multiples of its `every`. With seat 1's `fire`, each emits
 * `shot`, unless seat 2 is jamming. */
static const char game[] =
    "<game tick-rate='20' seat-type='player' predict-ticks='10'><inputs><button "
    "name='fire'/><button name='jam'/></inputs>"
    "<events><event name='ring' presentation='true' max='16384'/><event name='shot' "
    "presentation='true'/></events>"
    "<components><component name='Bell' requires='Position'><field name='every' type='int' "
    "default='2'/><field name='rung' type='int'/>"
    "<if test='tick %% Bell.every = 0'><emit event='ring'/><add field='rung' value='1'/></if>"
    "<emit event='shot' when='seat(1).Input.fire_pressed and not "
    "seat(2).Input.jam'/></component></components>"
    "<types><type name='player'/><type name='bell'><component class='Bell'/></type></types>"
    "<commands><command name='cast'><spawn type='bell'/></command><command name='rest'/></commands>"
    "<scenario name='s' min-seats='2'><spawn type='bell' count='%d'><component class='Position'><x "
    "value='%s'/><y value='4'/></component></spawn></scenario>"
    "<look panels='true'><draw type='bell'/><bind input='fire' to='x'/>%s</look></game>";

static const char *write_game(int32_t count, const char *x, const char *look, tac_buffer *xml)
{
    tac_buffer_print(xml, game, count, x, look);
    write_file("game.xml", tac_buffer_text(xml));
    return tac_buffer_text(xml);
}

static easel *open_bells(const listener *heard, int32_t count, const char *x, const char *look)
{
    tac_buffer xml = {0};
    easel *e = easel_open(heard->harness, write_game(count, x, look, &xml), 16);
    tac_buffer_free(&xml);
    return e;
}

static void listen(easel *e, int32_t ticks)
{
    while (ticks--) {
        cr_assert(tac_match_step(e->match, NULL));
        scene_show(e->scene, tac_match_world(e->match));
        sound_player_advance(&e->harness->app->sound, e->scene, 0.05F, false);
    }
}

static void expect_gains(const listener *heard, float left, float right)
{
    cr_assert_float_eq(heard->gains[heard->voice].left, left, 0.005);
    cr_assert_float_eq(heard->gains[heard->voice].right, right, 0.005);
}

Test(sound, a_sound_is_panned_and_attenuated_by_its_place_in_the_view)
{
    listener *heard = start_listening();
    easel *e = open_bells(heard, 1, "4",
                          "<sound event='ring' when='tick = 2' file='a.wav' volume='0.5'/>");
    listen(e, 1);
    cr_assert(heard->opened == 1 && heard->loaded == 1 && !heard->played);
    listen(e, 1);
    cr_assert_eq(heard->played, 1);
    expect_gains(heard, 0.5F, 0.5F);
    e->scene->camera.centre.x = 0;
    listen(e, 1);
    expect_gains(heard, 0.075F, 0.375F);
    e->scene->camera.centre.x = 12;
    listen(e, 1);
    expect_gains(heard, 0.094F, 0.019F);
    e->scene->camera.centre = (point){4, 16};
    listen(e, 1);
    expect_gains(heard, 0, 0);
    e->scene->camera.centre.y = 4;
    e->harness->app->sound.volumes = (volumes){0.5F, 0.4F, 1};
    listen(e, 1);
    expect_gains(heard, 0.1F, 0.1F);
    easel_close(e);
    stop_listening(heard);
}

Test(sound, of_ten_thousand_at_once_only_the_nearest_are_played)
{
    listener *heard = start_listening();
    easel *e = open_bells(heard, 10000, "if(index = 5000 or index = 7, 4, 7)",
                          "<sound event='ring' file='a.wav' limit='2'/>");
    listen(e, 4);
    cr_assert_eq(heard->played, 2);
    cr_assert(heard->gains[0].left == 1 && heard->gains[1].left == 1);
    easel_close(e);
    stop_listening(heard);
}

Test(sound, all_sounds_together_have_a_limit_and_are_not_cut_short_at_once)
{
    listener *heard = start_listening();
    easel *e = open_bells(heard, 40, "4",
                          "<sound event='ring' file='a.wav' limit='20'/><sound event='ring' "
                          "file='a.wav' limit='20'/>");
    listen(e, 10);
    cr_assert_eq(heard->played, VOICE_COUNT);
    listen(e, 6);
    cr_assert_gt(heard->played, VOICE_COUNT);
    easel_close(e);
    stop_listening(heard);
}

Test(sound, files_and_pitches_vary)
{
    listener *heard = start_listening();
    easel *e = open_bells(heard, 1, "4", "<sound event='ring' file='b.wav c.wav' vary='0.2'/>");
    listen(e, 60);
    cr_assert(heard->played == 30 && heard->clips_heard == 3);
    cr_assert(heard->lowest_pitch >= 0.8F && heard->lowest_pitch < 0.9F &&
              heard->highest_pitch > 1.1F && heard->highest_pitch <= 1.2F);
    easel_close(e);
    stop_listening(heard);
}

Test(sound, a_value_rises_on_an_entity_or_a_seat_or_in_a_notice)
{
    listener *heard = start_listening();
    easel *e =
        open_bells(heard, 1, "8",
                   "<sound rises='Bell.rung' for='bell' when='tick = 2' file='a.wav'/>"
                   "<sound rises='tick >= 3' file='b.wav'/><notice event='ring' when='tick = 4' "
                   "text='Ding' sound='c.wav'/>"
                   "<sound rises='true' for='bell' file='a.wav' placed='false' volume='0.5'/>");
    listen(e, 2);
    expect_gains(heard, 0.15F, 0.75F);
    for (int32_t clip = 1; clip <= 2; clip++) {
        listen(e, 1);
        cr_assert(heard->played == clip + 1 && heard->clip == clip);
        expect_gains(heard, 1, 1);
    }
    tac_match_give(e->match, &(tac_command){tac_command_kind(scene_world(e->scene), "cast"), 1});
    listen(e, 3);
    cr_assert_eq(heard->played, 4, "only the new bell has risen from zero");
    expect_gains(heard, 0.5F, 0.5F);
    easel_close(e);
    stop_listening(heard);
}

Test(sound, music_is_the_first_that_holds_and_fades_to_the_next)
{
    listener *heard = start_listening();
    easel *e = open_bells(
        heard, 1, "4", "<music file='b.wav' when='tick > 30'/><music file='a.wav' volume='0.5'/>");
    listen(e, 11);
    cr_assert(heard->music_size == 4044 && fabsf(heard->music_gain - 0.25F) < 0.01F);
    listen(e, 29);
    cr_assert(heard->music_size == 4044 && fabsf(heard->music_gain - 0.25F) < 0.01F);
    e->harness->app->sound.volumes.music = 0.5F;
    listen(e, 40);
    cr_assert(heard->music_size == 144 && heard->music_changes == 2 && heard->music_gain == 0.5F);
    sound_player_advance(&e->harness->app->sound, NULL, 1, false);
    cr_assert(!heard->music_size && heard->music_gain == 0);
    easel_close(e);
    stop_listening(heard);
}

Test(sound, with_no_device_or_nothing_to_hear_nothing_is_asked_of_the_backend)
{
    listener *heard = start_listening();
    easel *e = open_bells(heard, 1, "4", "");
    listen(e, 2);
    cr_assert_eq(heard->opened, 0);
    easel_close(e);
    heard->has_no_device = true;
    e = open_bells(heard, 1, "4", "<sound event='ring' file='a.wav'/><music file='a.wav'/>");
    listen(e, 4);
    cr_assert(heard->opened == 1 && !heard->played && !heard->music_changes &&
              !e->scene->sounds.cues.count);
    easel_close(e);
    stop_listening(heard);
}

Test(sound, an_order_sounds_at_once_and_f9_mutes)
{
    listener *heard = start_listening();
    harness *d = heard->harness;
    tac_buffer xml = {0};
    write_game(1, "4", "<sound command='cast' file='b.wav'/><music file='a.wav'/>", &xml);
    tac_buffer_free(&xml);
    harness_go(d, TRANSITION_SANDBOX, "game.xml", "");
    wait_for(d, 0.1);
    click(d, "Rest");
    cr_assert_eq(heard->played, 0);
    click(d, "Cast");
    wait_for(d, 0.2);
    cr_assert(heard->played == 1 && heard->music_gain > 0);
    press(d, KEY_F9);
    click(d, "Cast");
    cr_assert(heard->played == 1 && heard->music_gain == 0 && was_said(d, "The sound is off"));
    press(d, KEY_F9);
    click(d, "Cast");
    cr_assert_eq(heard->played, 2);
    stop_listening(heard);
}

Test(sound, a_replay_is_silent_while_it_seeks_or_races)
{
    listener *heard = start_listening();
    harness *d = heard->harness;
    record_match("a.tacreplay", "arena", 600, false, 0);
    harness_go(d, TRANSITION_WATCH, "a.tacreplay", "");
    playback *p = &d->app->replay->playback;
    p->speed_log2 = 1;
    wait_for(d, 2);
    cr_assert(scene_tick(d->view->scene) > 200 && !heard->played && heard->music_size);
    p->speed_log2 = 0;
    p->paused = true;
    for (int32_t tick = 240; tick > 0; tick -= 7) {
        p->time = tick;
        wait_for(d, 0);
    }
    cr_assert_eq(heard->played, 0);
    p->time = 0;
    p->paused = false;
    wait_for(d, 4);
    cr_assert_gt(heard->played, 1);
    stop_listening(heard);
}

/* Seat 1 fires on tick 2, and predicts three ticks ahead. Seat 2 jams on that tick, or a later one,
 * which forces a rollback either way. */
static void fire_and_roll_back(int32_t jam_tick)
{
    listener *heard = start_listening();
    easel *e = open_bells(heard, 1, "4",
                          "<sound event='shot' file='a.wav'/><particles event='shot' life='5'/>");
    const tac_world *world = tac_match_world(e->match);
    tac_predictor *predictor = tac_predictor_create(&(tac_predictor_desc){e->content, 1});
    tac_commands *pending = tac_commands_create();
    tac_command fire = {tac_command_kind(world, "fire"), 1, .argument_count = 1, .arguments = {1}};
    tac_command jam = {tac_command_kind(world, "jam"), 2, .argument_count = 1, .arguments = {1}};
    tac_commands_add(pending, &fire);
    scene_set_viewer(e->scene, 1);
    scene_show(e->scene, world);
    sound_player_advance(&e->harness->app->sound, e->scene, 0, false);
    for (int32_t tick = 0; tick < 8; tick++) {
        tac_predictor_verify_match(predictor, e->match);
        scene_verify(e->scene, world);
        scene_predict(e->scene, tac_predictor_predict(predictor, tick + 3, pending, &(int32_t){2}),
                      predictor);
        sound_player_advance(&e->harness->app->sound, e->scene, 0.05F, false);
        cr_assert_eq(heard->played, 1, "on tick %d", tick);
        if (!tick) cr_assert_eq(e->scene->particles.count, 8);
        if (tick + 1 == 2) tac_match_give(e->match, &fire);
        if (tick + 1 == 2) tac_commands_clear(pending);
        if (tick + 1 == jam_tick) tac_match_give(e->match, &jam);
        cr_assert(tac_match_step(e->match, NULL));
    }
    cr_assert_gt(tac_predictor_status_of(predictor).rollbacks, 0);
    cr_assert_eq(heard->stopped, jam_tick == 2);
    cr_assert_eq(e->scene->particles.count, jam_tick == 2 ? 0 : 8);
    tac_commands_destroy(pending);
    tac_predictor_destroy(predictor);
    easel_close(e);
    stop_listening(heard);
}

Test(sound, a_predicted_event_sounds_once_through_a_rollback) { fire_and_roll_back(3); }
Test(sound, a_cancelled_event_loses_its_sound_and_its_particles) { fire_and_roll_back(2); }

Test(sound, the_limiter_holds_a_loud_mix_in_range_and_leaves_a_quiet_one_alone)
{
    enum { PAIRS = 2 * SAMPLE_RATE };
    float *samples = tac_allocate(PAIRS, 2 * sizeof *samples);
    float gain = 1;
    float peak = 0;
    for (int32_t i = 0; i < 2 * PAIRS; i++)
        samples[i] = (i % 64 < 32 ? 1.0F : -1.0F) * (i < 100 || i > 4000 ? 0.5F : VOICE_COUNT);
    samples[3000] = NAN;
    samples_limit(samples, PAIRS, &gain);
    for (int32_t i = 0; i < 2 * PAIRS; i++)
        peak = max_float(peak, isnan(samples[i]) ? 2 : fabsf(samples[i]));
    cr_assert(samples[0] == 0.5F && peak < 0.951F && peak > 0.9F &&
              fabsf(samples[2 * PAIRS - 1]) == 0.5F);
    free(samples);
}

Test(sound, a_lower_pitch_is_longer)
{
    float out[10] = {0};
    cr_assert_eq(samples_repitch((const float[]){0, 4, 2, 0, 4, 8}, 3, 0.5F, out), 4);
    cr_assert_arr_eq(out, ((const float[]){0, 4, 1, 2, 2, 0, 3, 4}), 8 * sizeof(float));
}
