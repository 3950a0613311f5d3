"""Writes Tiled's XML as the JSON that Tiled saves for it, following its reference for both."""
import json
import re
from xml.etree import ElementTree

ARRAYS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "wangcolor": "colors",
          "wangtile": "wangtiles", "wangcornercolor": "cornercolors",
          "wangedgecolor": "edgecolors"}
LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group",
          "imagelayer": "imagelayer"}


def number(text):
    value = float(text)
    return int(value) if value.is_integer() else value


def attribute(name, text):
    if name in ("wangid", "terrain") and "," in text:
        return [int(part or -1) for part in text.split(",")]
    if name == "infinite":
        return text == "1"
    return number(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) and name != "name" else text


def value_of(node):
    kind, text = node.get("type", "string"), node.get("value", node.text or "")
    if kind == "class":
        return {member.get("name"): value_of(member) for member in node.findall("properties/*")}
    if kind == "list":
        return [typed(item) for item in node]
    if kind == "bool":
        return text == "true"
    return number(text or "0") if kind in ("int", "float", "object") else text


def typed(node):
    return {"type": "string", **node.attrib, "value": value_of(node)}


def cells(data, holder):
    return holder.text if data.get("encoding") == "base64" else json.loads(f"[{holder.text}]")


def convert(node):
    out = {name: attribute(name, text) for name, text in node.attrib.items()}
    for child in node:
        tag = child.tag
        if tag == "properties":
            out[tag] = [typed(item) for item in child]
        elif tag == "data":
            out.update(child.attrib)
            if len(child):
                out["chunks"] = [{**convert(chunk), "data": cells(child, chunk)} for chunk in child]
            else:
                out["data"] = cells(child, child)
        elif tag == "image":
            out.update(image=child.get("source"), imagewidth=int(child.get("width")),
                       imageheight=int(child.get("height")))
        elif tag in ("polygon", "polyline"):
            out[tag] = [dict(zip("xy", map(number, point.split(","))))
                        for point in child.get("points").split()]
        elif tag in ("capsule", "ellipse", "point"):
            out[tag] = True
        elif tag in ("wangsets", "terraintypes"):
            out[tag.replace("types", "s")] = [convert(item) for item in child]
        elif tag in ("tileoffset", "text") or node.tag in ("template", "tile"):
            out[tag] = convert(child)
        elif tag in LAYERS:
            out.setdefault("layers", []).append({**convert(child), "type": LAYERS[tag]})
        elif tag in ARRAYS:
            out.setdefault(ARRAYS[tag], []).append(convert(child))
    return out


def as_json(xml):
    root = ElementTree.fromstring(xml)
    text = json.dumps({**convert(root), "type": root.tag}, indent=1, sort_keys=True)
    return text.replace("/", "\\/")
