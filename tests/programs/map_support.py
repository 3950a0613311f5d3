"""Writing small maps, and reading back what a match made of them."""
import base64
import gzip
import struct
import zlib

from support import ProgramTest

BLOCKED = '<properties><property name="blocked" type="bool" value="true"/></properties>'
BRIDGE = BLOCKED.replace("blocked", "bridge")
# Tile 1 is grass, and tile 2 is a wall. The image does not exist.
TILES = f'<image source="gone.png" width="64" height="16"/><tile id="1">{BLOCKED}</tile>'
TILESET = f'<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="4">{TILES}</tileset>'
GAME = """<game>
<components>
<component name="Health"><field name="hp" type="int" default="10"/>
<field name="size" type="int"/><field name="kind" type="int" shared="true"/></component>
<component name="Guard"><field name="ward" type="entity"/><field name="size" type="fixed"/>
<field name="mood" type="enum" values="calm angry"/><field name="awake" type="bool"/>
<field name="route" type="int" max="4"/></component>
</components>
<types>
<type name="orc"><component class="Position"/><component class="Health"/>
<component class="Guard" as="g"/></type>
<type name="trap"><component class="Area"/><component class="Health"/></type>
<type name="rule"><component class="Health"/></type>
</types>
%s
<look><ground tiles="false"/></look></game>"""


def zstd(plain):
    """One frame of one raw block, which does not state its size."""
    return b"\x28\xb5\x2f\xfd\x00\x38" + (len(plain) << 3 | 1).to_bytes(3, "little") + plain


def encode(gids, how):
    """The attributes of a <data>, and its contents."""
    if how == "xml":
        return "", "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in gids)
    if how == "csv":
        return ' encoding="csv"', ",".join(map(str, gids))
    pack = {"base64": bytes, "gzip": gzip.compress, "zlib": zlib.compress, "zstd": zstd}[how]
    text = base64.encodebytes(pack(struct.pack(f"<{len(gids)}I", *gids))).decode()
    return ' encoding="base64"' + f' compression="{how}"' * (how != "base64"), text


def layer(gids, how="csv", inside="", attributes=""):
    encoding, text = encode(gids, how)
    return f"<layer{attributes}>{inside}<data{encoding}>{text}</data></layer>"


def objects(*items):
    return "<objectgroup>" + "\n".join(items) + "</objectgroup>"


def properties(**values):
    return "<properties>" + "".join(
        f'<property name="{name.replace("_", ".")}" value="{value}"/>'
        for name, value in values.items()) + "</properties>"


def tmx(body, width=4, height=2, tileset=TILESET, extra='orientation="orthogonal"'):
    """The tileset is on line 2, and the body starts on line 3."""
    return (f'<map width="{width}" height="{height}" tilewidth="16" tileheight="16" {extra}>\n'
            f"{tileset}\n{body}\n</map>\n")


class MapTest(ProgramTest):
    def game(self, scenario='<map file="a.tmx" cell-size="16"/>', others=""):
        return self.write("game.xml", GAME % f'<scenario name="s">{scenario}</scenario>{others}')

    def state(self, *words, tick=0):
        self.tactus("run", "game.xml", "--ticks", max(tick, 1), "--record", "m.tacreplay",
                    "--overwrite", *words)
        return self.result("replay", "dump", "m.tacreplay", "--tick", tick)

    def play(self, text, *words):
        self.write("a.tmx", text)
        self.game()
        return self.state(*words)

    @staticmethod
    def terrain(state):
        return state["world"]["Terrain"]

    def rows(self, state):
        """The ground, with '#' where it is blocked."""
        terrain = self.terrain(state)
        words = (terrain["width"] + 31) // 32
        self.assertEqual(len(terrain["blocked"]), words * terrain["height"])
        return ["".join(".#"[terrain["blocked"][y * words + x // 32] >> x % 32 & 1]
                        for x in range(terrain["width"])) for y in range(terrain["height"])]

    @staticmethod
    def values(state, component, *fields):
        return [tuple(entity["components"][component][field] for field in fields)
                for entity in sorted(state["entities"], key=lambda entity: entity["id"])
                if component in entity["components"]]
