"""Driving real windows under Xvfb, with real mouse and key events."""
import json
import os
import shutil
import struct
import subprocess
import threading
import time
from pathlib import Path

from support import BUILD, TACTUS

HAS_WINDOW = (BUILD / "client" / "window" / "tactus-window").exists()
HAS_DISPLAY = HAS_WINDOW and shutil.which("Xvfb") and shutil.which("xdotool")
PATIENCE = 40
# SDL counts a click as part of a double click if it is this near the last, and this soon after it.
DOUBLE_CLICK_PIXELS, DOUBLE_CLICK_SECONDS = 32, 0.5


class Window:
    """`tactus WORDS`, alone on a display of its own. It learns of the screen from --json.

    `enter` is a command that runs it elsewhere, such as in a network namespace.
    """

    def __init__(self, folder, *words, size=(1280, 720), options=("--software", "--rate", "12"),
                 env=None, enter=()):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        reading, writing = os.pipe()
        self.display = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writing), "-nolisten", "tcp", "-fbdir", self.folder,
             "-screen", "0", "%dx%dx24" % size], pass_fds=[writing], stderr=subprocess.DEVNULL)
        os.close(writing)
        with os.fdopen(reading) as answer:
            number = answer.readline().strip()
        self.env = {**os.environ, "DISPLAY": ":" + number, "SDL_VIDEODRIVER": "x11",
                    "XDG_DATA_HOME": str(self.folder), "LC_ALL": "C.UTF-8",
                    "SDL_AUDIODRIVER": "dummy", **(env or {})}
        self.screen = {}
        self.last_click = None
        self.process = subprocess.Popen(
            [*enter, TACTUS, *map(str, words), "--json", "--size", "%dx%d" % size, *options],
            cwd=self.folder, env=self.env, stdout=subprocess.PIPE, encoding="utf-8")
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        for line in self.process.stdout:
            self.screen = json.loads(line)

    def close(self):
        """As the window manager's button would. Returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.reader.join()
            self.process.stdout.close()
            self.display.terminate()
            self.display.wait()

    def until(self, test):
        """The first true result of the test, which is given the screen."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and self.process.poll() is None:
            result = "screen" in self.screen and test(self.screen)
            if result:
                return result
            time.sleep(0.01)
        shown = {key: value for key, value in self.screen.items() if key != "entities"}
        raise AssertionError(f"it never came about; status {self.process.poll()}, screen {shown}")

    def shows(self, name):
        return self.until(lambda screen: screen["screen"] == name and screen)

    def says(self, text):
        return self.until(lambda screen: any(text in note for note in screen["notes"]))

    def control(self, label):
        return self.until(lambda screen: next(
            (control for control in screen["controls"] if control["label"] == label), None))

    def entities(self, kind, owner=None):
        return [entity for entity in self.screen.get("entities", [])
                if entity["type"] == kind and owner in (None, entity["owner"])]

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True, timeout=PATIENCE)

    def send(self, *words):
        """Runs xdotool, and waits until the window has drawn what came of it."""
        before = self.until(lambda screen: screen)["inputs"]
        self.xdotool(*words)
        self.until(lambda screen: screen["inputs"] > before)

    def click(self, where, button=1, times=1):
        place = self.control(where) if isinstance(where, str) else where
        if isinstance(where, str) and self.last_click:
            last, when = self.last_click
            if all(abs(place[axis] - last[axis]) <= DOUBLE_CLICK_PIXELS for axis in "xy"):
                time.sleep(max(when + DOUBLE_CLICK_SECONDS + 0.05 - time.monotonic(), 0))
        self.send("mousemove", place["x"], place["y"], "click", "--repeat", times, "--delay", 1,
                  button)
        self.last_click = place, time.monotonic()

    def drag(self, start, end):
        self.send("mousemove", start["x"], start["y"], "mousedown", 1,
                  "mousemove", end["x"], end["y"], "mouseup", 1)

    def key(self, *keys):
        for key in keys:
            self.send("key", key)

    def type(self, text):
        self.send("type", "--delay", 4, text)
        self.key("Return")

    def pixels(self):
        """A function from x and y to the colour that the display holds there now."""
        dump = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">25I", dump[:100])
        start, pitch = header[0] + 12 * header[19], header[12]

        def colour(x, y):
            return struct.unpack_from("3B", dump, start + y * pitch + 4 * x)[::-1]
        return colour

    def picture(self, path):
        """The window's own, as F12 takes it."""
        self.key("F12")
        taken = self.until(lambda _: list(self.folder.glob("tactus/pictures/*.png")))
        shutil.move(taken[0], path)
