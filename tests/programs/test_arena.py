"""The rules of arena, its maps and its computer player."""
import math
import unittest

from support import SOURCE, ProgramTest
from window_support import HAS_DISPLAY, Window

SCENARIOS = ("yard", "rooms", "pillars")
# With two seats, the seats are entities 1 and 2, and the pickups 3 to 11. The fighters follow.
A, B = "entity(12)", "entity(13)"
# These places are in the yard, where the line y = 10 is open from wall to wall.
PADS = {"railgun": (27, 16), "shotgun": (27, 27), "bazooka": (16, 27), "launcher": (5, 27),
        "medkit": (16, 16)}


def put(tick, entity, x, y):
    return (f"{tick} 1 edit-fixed entity={entity} field=Position-x index=0 value={x}\n"
            f"{tick} 1 edit-fixed entity={entity} field=Position-y index=0 value={y}\n")


def set_health(tick, entity, hp):
    return f"{tick} 1 edit entity={entity} field=Health-hp index=0 value={hp}\n"


def face_off(weapon=None, a=(10, 10), b=(14, 10)):
    """Arms A and places both fighters. A aims to the right, and taps the trigger on tick 130."""
    return ((put(122, 12, *PADS[weapon]) if weapon else "") + put(125, 12, *a) + put(125, 13, *b)
            + f"125 1 aim x=30 y={a[1]}\n130 1 fire down=true\n130 1 fire down=false\n")


class Rules(ProgramTest):
    def play(self, script, *options, seats=2):
        last = max(int(line.split()[0]) for line in script.splitlines() if line.strip())
        self.write("script", script)
        result = self.result("run", "arena", "--commands", "script", "--players", seats, "--ticks",
                             last, "--param", "sandbox=true", "--paranoid", *options)
        self.assertEqual((result["expectations"], result["refused"]), (script.count(" expect "), 0))
        return result

    def test_it_has_no_warnings(self):
        self.assertEqual(self.result("check", "arena")["warnings"], [])

    def test_nobody_moves_or_fires_in_the_countdown(self):
        self.play(f"""1 1 move_x value=1
            1 1 fire down=true
            50 1 dash down=true
            120 expect {A}.Motion.vx = 0 and {A}.Dash.ends = 0 and {A}.Gun.ready = 0
            122 expect {A}.Motion.vx > 0 and count(b in bullet) = 1""")

    def test_running_takes_time_to_start_and_is_no_quicker_on_a_diagonal(self):
        self.play(put(125, 12, 14, 14) + f"""130 1 move_x value=1
            130 1 move_y value=-1
            130 expect distance({A}.Motion.vx, {A}.Motion.vy) < 0.03
            150 expect 0.115 < distance({A}.Motion.vx, {A}.Motion.vy) <= 0.12""")

    def test_a_dash_has_a_cooldown_and_stops_at_a_wall(self):
        self.play(put(125, 12, 22, 10) + f"""125 1 aim x=40 y=10
            130 1 dash down=true
            131 1 dash down=false
            138 expect abs({A}.Position.x - (22 + 9 * 0.4)) < 0.01
            209 1 dash down=true
            209 1 dash down=false
            209 expect not dashing({A})
            211 1 dash down=true
            211 expect dashing({A})
            240 expect abs({A}.Position.x - 30.5) < 0.01""")

    def test_a_dash_passes_through_a_shot(self):
        self.play(face_off() + f"""132 2 aim x=0 y=10
            132 2 dash down=true
            170 expect {B}.Health.hp = 100""")

    def test_a_bullet_hurts_and_pushes(self):
        self.play(face_off() + f"""134 expect {B}.Health.hp = 100
            160 expect {B}.Health.hp = 88 and {B}.Position.x > 14.2 and {A}.Health.hp = 100""")

    def test_a_wall_stops_every_weapon(self):
        for weapon in (None, "shotgun", "railgun", "bazooka", "launcher"):
            with self.subTest(weapon):
                self.play(face_off(weapon, (4, 14), (8.6, 14))
                          + f"200 expect {B}.Health.hp = 100 and {A}.Gun.fired_at = 130")

    def test_a_shotgun_is_deadly_only_from_close_by(self):
        self.play(face_off("shotgun", b=(12, 10)) + f"160 expect {B}.Health.hp = 100 - 7 * 8")
        self.play(face_off("shotgun", b=(22, 10)) + f"160 expect {B}.Health.hp = 100")

    def test_a_railgun_hits_at_once_and_then_runs_out(self):
        self.play(face_off("railgun", b=(28, 10)) + f"""130 expect {B}.Health.hp = 70
            131 1 aim x=10 y=0
            131 1 fire down=true
            449 expect {A}.Gun.weapon = railgun and {A}.Gun.ammo = 1
            450 expect {A}.Gun.weapon = pistol""")

    def test_a_rocket_that_misses_splashes_both_fighters(self):
        self.play(face_off("bazooka", (28.75, 10), (30.5, 11.9)) + f"""
            150 expect 60 < {B}.Health.hp < 70 and 80 < {A}.Health.hp < 90
            150 expect {B}.Position.y > 13 and {A}.Position.x < 27.5""")

    def test_a_grenade_bounces_and_bursts_on_its_fuse(self):
        self.play(face_off("launcher", (28, 10), (3, 10)) + """
            179 expect count(g in grenade where g.Motion.vx < 0) = 1 and count(f in fireball) = 0
            180 expect count(g in grenade) = 0 and count(f in fireball) = 1""")

    def test_a_medkit_heals_only_the_hurt_and_comes_back(self):
        self.play(put(125, 12, *PADS["medkit"]) + set_health(130, 12, 70) + set_health(131, 12, 10)
                  + f"""129 expect entity(11).Pickup.ready = 0
                  130 expect {A}.Health.hp = 100
                  1029 expect {A}.Health.hp = 10
                  1030 expect {A}.Health.hp = 50""")

    def test_a_kill_counts_once_however_many_pellets_hit(self):
        self.play(face_off("shotgun", b=(12, 10)) + set_health(126, 13, 1) + """
            140 expect seat(1).Score.kills = 1 and seat(1).Score.points = 2
            140 expect seat(2).Score.deaths = 1 and world.Round.stage = rest
            270 expect world.Round.number = 2 and count(e in remains) = 0
            270 expect count(f in fighter where f.Health.hp = 100 and f.Gun.weapon = pistol) = 2""")

    def test_the_goal_wins_the_match(self):
        result = self.play(face_off() + set_health(126, 13, 1) + "400 1 fire down=false",
                           "--param", "goal=2")
        self.assertEqual(result["winner"], 1)

    def test_a_tie_at_the_goal_is_played_off(self):
        self.play(face_off() + set_health(126, 12, 1) + set_health(126, 13, 1) + """
            130 2 aim x=0 y=10
            130 2 fire down=true
            150 expect seat(1).Score.points = 1 and seat(2).Score.points = 1
            300 expect world.Round.number = 2""", "--param", "goal=1")

    def test_the_storm_ends_a_match_in_which_nobody_moves(self):
        result = self.result("run", "arena", "--players", 8, "--param", "rounds=2")
        self.assertEqual((result["ended"], result["winner"]), (True, None))
        self.assertLess(result["ticks"], 2 * 45 * 60)

    def test_teammates_cannot_hurt_each_other_and_share_a_round(self):
        self.play(put(125, 13, 10, 10) + put(125, 14, 12, 10) + put(125, 15, 14, 10)
                  + set_health(126, 15, 1) + """125 1 aim x=30 y=10
                  130 1 fire down=true
                  150 expect entity(14).Health.hp = 100 and not alive(entity(15))
                  150 expect seat(1).Score.points = 2 and seat(2).Score.points = 1""",
                  "--param", "teams=1,1,2", seats=3)

    def test_a_player_who_joins_plays_from_the_next_round(self):
        self.play("""130 3 leave
            131 expect count(f in fighter) = 2 and world.Round.stage = fight
            140 3 join
            150 expect count(f in fighter) = 2
            160 2 leave
            290 expect count(f in fighter) = 2 and count(f in fighter where f.owner = 3) = 1""",
                  seats=3)

    def test_a_player_who_is_alone_waits_and_gains_nothing(self):
        self.play("""130 2 leave
            600 expect world.Round.number = 1 and seat(1).Score.points = 0
            601 2 join
            602 expect world.Round.number = 2 and count(f in fighter) = 2""")


class Maps(ProgramTest):
    def test_each_is_the_same_when_mirrored_or_turned(self):
        for name in SCENARIOS:
            rows = (SOURCE / f"shared/games/arena/maps/{name}.map").read_text().splitlines()[4:]
            self.assertEqual(rows, rows[::-1])
            self.assertEqual(rows, ["".join(column) for column in zip(*rows)])

    def test_fighters_start_apart_and_nothing_starts_in_a_wall(self):
        gap = 2 * 13.5 * math.sin(math.pi / 8) - 0.1
        self.write("script", f"""
            1 expect count(e in Position where blocked(e.Position.x, e.Position.y, 1, 1)) = 0
            1 expect count(f in fighter) = world.Match.seats
            1 expect count(f in fighter where count(g in fighter within {gap:.2f} of f) > 1) = 0""")
        for name in SCENARIOS:
            for seats in range(2, 9):
                self.tactus("run", "arena", "--scenario", name, "--players", seats, "--ticks", 1,
                            "--commands", "script")

    def test_with_eight_players_a_seat_has_each_start_in_turn(self):
        self.result("run", "arena", "--players", 8, "--param", "calm=0", "--param", "rounds=8",
                    "--record", "m.tacreplay")
        starts = set()
        for line in self.lines("replay", "events", "m.tacreplay", "--event", "round_began"):
            if line.get("event") == "round_began":
                starts.add(self.tactus("replay", "dump", "m.tacreplay", "--tick", line["tick"],
                                       "--type", "fighter", "--owner", 1, "--component",
                                       "Position").stdout.splitlines()[-1])
        self.assertEqual(len(starts), 8, starts)


class Computer(ProgramTest):
    def test_each_level_beats_the_one_below(self):
        for better, worse in (("hard", "normal"), ("normal", "easy")):
            result = self.result("tournament", "arena", "--ai-level", f"{better},{worse}",
                                 "--seeds", 3, "--tracks", "none")
            self.assertEqual(result["decided"], 6)
            self.assertGreaterEqual(result["levels"][better]["won"], 5)

    def test_it_finds_a_player_who_stands_still_from_every_start(self):
        for name in SCENARIOS:
            result = self.result("run", "arena", "--scenario", name, "--players", 1, "--ai", 1,
                                 "--param", "calm=3600", "--param", "goal=16", "--ticks", 8 * 1500)
            self.assertEqual(result["winner"], 2, name)

    def test_a_whole_match_survives_rollbacks_with_few_commands(self):
        for name, seats in zip(SCENARIOS, (8, 3, 2)):
            result = self.result("run", "arena", "--scenario", name, "--ai", seats, "--ai-level",
                                 "hard", "--param", "goal=3", "--sync-test", 8, "--paranoid")
            self.assertTrue(result["ended"])
            self.assertLess(result["commands"] / seats / (result["ticks"] / 60), 15)


@unittest.skipUnless(HAS_DISPLAY, "this needs the window, Xvfb and xdotool")
class Display(ProgramTest):
    def test_it_is_played_with_held_keys_and_the_mouse(self):
        window = Window(self.folder / "window", "play", SOURCE / "shared/games/arena", "--ai", 1,
                        "--ai-level", "easy", "--record", self.folder / "m.tacreplay",
                        size=(960, 540))
        self.addCleanup(window.close)
        window.says("Round 1.")
        window.send("mousemove", 700, 400, "keydown", "s", "mousedown", 1)
        window.until(lambda screen: screen["tick"] > 130 and any(
            window.entities(shot, 1) for shot in ("bullet", "pellet", "rocket", "grenade", "beam")))
        window.send("key", "space")
        pressed = window.screen["tick"]
        window.until(lambda screen: screen["tick"] > pressed + 30)
        window.xdotool("keyup", "s", "mouseup", 1)
        window.key("Escape")
        window.click("Leave the match")
        window.click("End it and see the results")
        window.control("Watch the replay")

        self.assertTrue(self.result("replay", "verify", "m.tacreplay")["ok"])
        given = [(line["command"], line["arguments"])
                 for line in self.lines("replay", "commands", "m.tacreplay")
                 if line.get("seat") == 1 and "command" in line]
        for command in (("move_y", {"value": 1}), ("fire", {"down": True}),
                        ("dash", {"down": True})):
            self.assertIn(command, given)
        self.assertIn("aim", dict(given))
