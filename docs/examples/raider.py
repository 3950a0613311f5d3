#!/usr/bin/env python3
"""A bot for skirmish. It gathers, builds, and sends each army to the nearest known enemy.

    tactus-server skirmish --players 1 --ai 1 --ai-level easy
    tactus bot localhost --exec docs/examples/raider.py
"""
import json
import math
import random
import sys
from collections.abc import Iterator
from typing import Any

Thing = dict[str, Any]  # an entity's id, type and owner, and its components by name
WORKERS, ARMY = 18, 24


def place(thing: Thing) -> tuple[float, float]:
    return thing["Position"]["x"], thing["Position"]["y"]


def nearest(things: list[Thing], to: Thing) -> Thing:
    return min(things, key=lambda thing: math.dist(place(thing), place(to)))


def idle(things: list[Thing]) -> list[Thing]:
    return [thing for thing in things if thing["Orders"]["order"] == "none"]


def tend_town(things: list[Thing], own: list[Thing], home: Thing) -> Iterator[str]:
    stock = next(thing["Stock"] for thing in own if "Stock" in thing)
    workers = [thing for thing in own if thing["type"] == "worker"]
    barracks = [thing for thing in own if thing["type"] == "barracks"]
    sites = [thing for thing in own if thing.get("Building", {}).get("work")]
    for worker in idle(workers):
        wanted = "mine" if stock["gold"] + worker["id"] % 2 * 200 < stock["wood"] + 100 else "grove"
        if sources := [thing for thing in things if thing["type"] == wanted]:
            yield f"gather target={nearest(sources, home)['id']} queued=false units={worker['id']}"
    kind = ("house" if stock["room"] - stock["population"] < 5 else
            "barracks" if len(barracks) < min(len(workers) // 6, 3) else None)
    if kind and workers and not sites:
        x, y = (round(middle + random.uniform(-9, 9)) for middle in place(home))
        yield f"build kind={kind} x={x} y={y} queued=false units={random.choice(workers)['id']}"
    if sites and workers and all(worker["Orders"]["order"] == "gather" for worker in workers):
        yield f"repair target={sites[0]['id']} queued=false units={workers[0]['id']}"
    if len(workers) < WORKERS and not home["Queue"]["items"]:
        yield f"train kind=worker units={home['id']}"
    for building in barracks:
        if not building["Queue"]["items"] and not (kind and stock["wood"] < 200):
            kind_of_soldier = "cavalry" if stock["gold"] > stock["wood"] + 100 else "archer"
            yield f"train kind={kind_of_soldier} units={building['id']}"


def wage_war(things: list[Thing], own: list[Thing], home: Thing, size: int) -> Iterator[str]:
    army = idle([thing for thing in own if thing["type"] in ("archer", "cavalry")])
    foes = [thing for thing in things if "Health" in thing and thing["owner"] != home["owner"]]
    for soldier in army:
        away = math.dist(place(soldier), place(home)) > 25
        threat = foes and math.dist(place(nearest(foes, home)), place(home)) < 20
        if foes and (away or threat or len(army) >= ARMY):
            x, y = place(nearest(foes, soldier))
        elif away:
            x, y = random.uniform(1, size - 1), random.uniform(1, size - 1)
        elif len(army) >= ARMY:
            x, y = (size - middle for middle in place(home))
        else:
            continue
        yield f"attack-move x={x:.1f} y={y:.1f} queued=false units={soldier['id']}"


def main() -> None:
    random.seed(1)
    seat = 0
    for line in sys.stdin:
        message = json.loads(line)
        seat = message.get("seat", seat)
        if message["event"] != "view":
            continue
        things = [{**entity, **entity["components"]} for entity in message["entities"]]
        own = [thing for thing in things if thing["owner"] == seat]
        for home in [thing for thing in own if thing["type"] == "town_centre"][:1]:
            size = message["world"]["Terrain"]["width"]
            for command in [*tend_town(things, own, home), *wage_war(things, own, home, size)]:
                print(command)
        print(flush=True)


if __name__ == "__main__":
    main()
