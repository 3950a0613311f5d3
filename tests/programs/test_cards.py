"""The rules, the secrets and the table of cards; and the manual's mission, in the window."""
import re
import unittest

from support import SOURCE, ProgramTest
from test_network import NetworkTest
from window_support import HAS_DISPLAY, HAS_WINDOW, Window

CLUBS, DIAMONDS, SPADES, HEARTS = 0, 13, 26, 39
ACE, TWO, FIVE, SIX, EIGHT, QUEEN, KING = 0, 1, 4, 5, 7, 11, 12


def stacked(hands, deck, top=CLUBS + FIVE):
    """An add-on that lays the cards out again after the deal. The deck's top card is its last."""
    lists = {f"seat({n}).Hand.cards": hand for n, hand in enumerate(hands, 1)}
    effects = "".join(
        f'<clear field="{name}"/>' + "".join(f'<push field="{name}" value="{c}"/>' for c in cards)
        for name, cards in {**lists, "Table.deck": deck}.items())
    return (f'<game><scenario name="table" extend="true"><trigger at="2">{effects}'
            f'<set field="Table.top" to="{top}"/><set field="Table.suit" to="suit_of({top})"/>'
            '</trigger></scenario></game>')


class Rules(ProgramTest):
    def play(self, hands, deck, script, *words, ticks=20):
        self.write("stacked.xml", stacked(hands, deck))
        self.write("script", script)
        result = self.result("run", "cards", "--mod", "stacked.xml", "--commands", "script",
                             "--players", len(hands) - words.count("--ai"), "--ticks", ticks,
                             *words)
        self.assertEqual(result["expectations"], script.count(" expect "))
        return result

    def test_it_is_short_and_has_no_warnings(self):
        self.assertEqual(self.result("check", "cards")["warnings"], [])
        lines = (SOURCE / "shared/games/cards/game.xml").read_text().splitlines()
        self.assertLess(len(lines), 150)
        self.assertLessEqual(max(map(len, lines)), 120)

    def test_a_card_must_be_held_and_fit_and_an_eight_names_a_suit(self):
        hands = [[HEARTS + SIX, HEARTS + EIGHT, CLUBS + KING], [SPADES + SIX, CLUBS + SIX]]
        self.play(hands, [], f"""
            5 1 play card={HEARTS + SIX}
            5 1 play card={CLUBS + SIX}
            5 2 play card={CLUBS + SIX}
            5 1 name choice=spades
            5 expect world.Table.top = {CLUBS + FIVE} and world.Table.turn = 1
            6 1 play card={HEARTS + EIGHT}
            6 1 play card={CLUBS + KING}
            7 1 name choice=spades
            8 2 play card={CLUBS + SIX}
            8 expect world.Table.turn = 2 and seat(1).Hand.size = 2 and seat(2).Hand.size = 2
            9 2 play card={SPADES + SIX}
            10 1 play card={HEARTS + SIX}
            10 expect world.Table.top = {HEARTS + SIX} and world.Table.suit = hearts
            """)

    def test_twos_queens_and_aces_act_and_the_discards_are_reshuffled(self):
        self.play([[TWO, ACE, 50], [49], [QUEEN, 48], [47]], [20], f"""
            5 1 play card={TWO}
            5 expect world.Table.turn = 3 and length(world.Table.pile) = 0
            5 expect contains(seat(2).Hand.cards, 20) and contains(seat(2).Hand.cards, {FIVE})
            6 3 play card={QUEEN}
            6 expect world.Table.turn = 1
            7 1 play card={ACE}
            8 4 draw
            9 3 draw
            10 2 draw
            10 expect seat(4).Hand.size = 2 and seat(3).Hand.size = 2 and seat(2).Hand.size = 3
            10 expect world.Table.turn = 1
            """)

    def test_the_last_card_scores_the_others_and_deals_again_or_ends_the_match(self):
        hands = [[CLUBS + SIX], [HEARTS + EIGHT, SPADES + KING, ACE]]
        script = f"5 1 play card={SIX}\n5 expect seat(1).Hand.score = 61\n"
        self.play(hands, [], script + "80 expect seat(1).Hand.size = 7 and world.Table.turn = 2\n",
                  ticks=80)
        self.assertEqual(self.play(hands, [], script, "--param", "goal=61", ticks=80)["winner"], 1)

    def test_a_seat_sees_the_same_whatever_the_other_hand_the_deck_and_the_seed_are(self):
        def views(name, other, deck, seed):
            self.play([[SIX, 50], [KING, *other]], [*deck, 30],
                      f"5 1 draw\n6 2 draw\n7 1 play card={SIX}\n8 2 play card={KING}\n",
                      "--seed", seed, "--record", name)
            return [[self.result("replay", "dump", name, "--tick", tick, "--seat", seat)["hash"]
                     for tick in range(3, 10)] for seat in (1, 2)]
        first = views("a.tacreplay", [20, 21], [22, 23, 24], 1)
        second = views("b.tacreplay", [7, 1], [44, 11, 3], 2)
        self.assertEqual(first[0], second[0])
        self.assertFalse(set(first[1]) & set(second[1]))

    def test_the_computer_keeps_its_eight_and_prefers_a_suit_that_it_holds_or_the_other_lacks(self):
        hands = [[SIX, 50], [EIGHT, CLUBS + KING, SPADES + FIVE, SPADES + SIX, SPADES + KING]]
        for move, answer in (f"play card={SIX}", SPADES + SIX), ("draw", CLUBS + KING):
            self.play(hands, [49], f"5 1 {move}\n40 expect world.Table.top = {answer}\n",
                      "--ai", 1, ticks=40)

    def test_six_computer_players_finish_a_match(self):
        self.assertTrue(self.result("run", "cards", "--ai", 6, "--ticks", 20000)["ended"])

    @unittest.skipUnless(HAS_WINDOW, "this needs the window")
    def test_a_picture_of_a_replay_shows_the_seats_own_hand(self):
        pictures = []
        for name, other in (("a", 20), ("b", 21)):
            self.play([[SIX], [other]], [], "# none\n", "--record", name, ticks=4)
            for seat in 1, 2:
                self.tactus("replay", "render", name, "--seat", seat, "--size", "320x180",
                            "-o", f"{name}{seat}.png")
                pictures.append((self.folder / f"{name}{seat}.png").read_bytes())
        self.assertEqual(pictures[0], pictures[2])
        self.assertNotEqual(pictures[1], pictures[3])


class Seed(NetworkTest):
    def test_a_player_cannot_ask_for_the_seed(self):
        server = self.launch("cards", "--ai", 1, "--ticks", 40, "--speed", "max")
        self.port = server.until("listening")["port"]
        self.assertIn("--fog-lockstep", self.bot("--sync", "lockstep").finish(status=3)["error"])


def shown(window, text, **wanted):
    return window.until(lambda screen: next(
        (widget for widget in screen.get("widgets", [])
         if widget["text"] == text and wanted.items() <= widget.items()), None))


@unittest.skipUnless(HAS_DISPLAY, "this needs the window, Xvfb and xdotool")
class Display(ProgramTest):
    def open(self, *words):
        window = Window(self.folder / "window", "play", *words, size=(800, 600))
        self.addCleanup(window.close)
        return window

    def test_a_hand_is_played_with_the_mouse(self):
        self.write("stacked.xml", stacked([[HEARTS + SIX, HEARTS + EIGHT], [SPADES + KING]], [20]))
        window = self.open("cards", "--mod", self.folder / "stacked.xml", "--ai", 1,
                           "--param", "goal=10")
        shown(window, "1 card · 0 points")
        window.click(shown(window, "Six of hearts", enabled=False))
        window.says("Match the suit or the rank")
        window.click(shown(window, "Eight of hearts", enabled=True))
        window.click(shown(window, "Hearts", kind="button"))
        shown(window, "drew a card.")
        window.click(shown(window, "Six of hearts", enabled=True))
        shown(window, "You win the match")
        self.assertNotIn("Minimap", [control["label"] for control in window.screen["controls"]])

    def test_the_mission_in_the_manual_is_played(self):
        page = (SOURCE / "docs/story.md").read_text()
        self.write("game.xml", re.search(r"```xml\n(.*?)```", page, re.S)[1])
        window = self.open(self.folder / "game.xml", "--ai", 0, "--name", "Ada")
        shown(window, "A rider, on the coast road!", speaker="Lookout")
        window.click("Dismiss")
        shown(window, "12 ships, and all of them armed.")
        shown(window, "Hear the scout's report", state="done")
        window.key("space")
        shown(window, "Shall I light the beacon, Ada?")
        window.click("Light it")
        window.says("Done: Light the beacon")
        shown(window, "Far down the coast, another fire answers.")
