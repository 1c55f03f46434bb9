#!/usr/bin/env python3
"""Writes the built-in models to assets/models. Stored recipes name them, so a released model must not change.

A model is a dict from (x, y, z) to 0xRRGGBB, with MagicaVoxel's axes: x is east, y is north and z is up.
"""

import itertools
import math
import pathlib
import random
import struct

FOLDER = pathlib.Path(__file__).resolve().parent.parent / "assets" / "models"


def box(radius, height):
    across = range(-radius, radius + 1)
    return itertools.product(across, across, range(height))


def palm(height, lean, frond_length, twist):
    bark, ring, leaf, tip = 0x9A7B4F, 0x7A5E3A, 0x3F8A32, 0x68AC3E
    model = {}
    x = 0
    for z in range(height):
        # Both columns are filled where the trunk steps sideways, so that it stays in one piece.
        previous, x = x, round(lean * (z / (height - 1)) ** 2)
        for column in range(previous, x + 1):
            model[column, 0, z] = ring if z % 3 == 2 else bark
    for dx, dy in [(1, 0), (0, -1), (-1, 0)]:
        model.setdefault((x + dx, dy, height - 1), ring)
    model[x, 0, height] = leaf
    model[x, 0, height + 1] = tip
    for frond in range(8):
        angle = twist + frond * math.pi / 4
        # Every other frond starts lower and droops more.
        rise, droop = (4.4, 5.4) if frond % 2 == 0 else (1.8, 3.8)
        for step in range(1, 4 * frond_length + 1):
            along = step / (4 * frond_length)
            dx, dy = (round(along * frond_length * wave(angle)) for wave in (math.cos, math.sin))
            z = height + round(rise * along - droop * along**2)
            model[x + dx, dy, z] = tip if along > 0.7 else leaf
    return model


def lumps(ellipsoids):
    """The voxels within any of some ellipsoids, each a centre and its radii."""

    def is_inside(voxel, centre, radii):
        return sum(((v - c) / r) ** 2 for v, c, r in zip(voxel, centre, radii)) < 1

    return [voxel for voxel in box(6, 8) if any(is_inside(voxel, *ellipsoid) for ellipsoid in ellipsoids)]


def boulder(ellipsoids, light_from):
    dark, light = 0x868179, 0xA39E94
    return {(x, y, z): light if z + 0.3 * (x - y) >= light_from else dark for x, y, z in lumps(ellipsoids)}


def bush():
    dark, light, flower = 0x35702F, 0x4F9139, 0xE2607A
    voxels = lumps([((0, 0, 0.6), (2.3, 2.1, 2.0)), ((1, -1, 0.2), (1.7, 1.6, 1.5))])
    model = {voxel: light if voxel[2] > 0 else dark for voxel in voxels}
    tops = [(x, y, z) for x, y, z in voxels if z > 0 and (x, y, z + 1) not in model]
    model.update((voxel, flower) for voxel in random.Random(3).sample(tops, 2))
    return model


def lighthouse():
    stone, white, red, iron, lamp = 0x8D8A84, 0xF2EFE6, 0xC8372D, 0x33373D, 0xFFE27A
    model = {}

    def disc(z, radius, colour, hole=-1):
        model.update(((x, y, z), colour) for x, y, _ in box(6, 1) if hole < math.hypot(x, y) <= radius)

    for z in range(2):
        disc(z, 5.6, stone)
    for z in range(2, 27):
        disc(z, 4.5 - 0.07 * (z - 2), red if (z - 2) // 5 % 2 else white)
    # The door and the windows face north.
    for z in [2, 3, 4, 13, 14, 23, 24]:
        model[0, max(y for y in range(6) if (0, y, z) in model), z] = iron
    disc(27, 3.6, white)
    disc(28, 4.5, iron)
    disc(29, 4.5, iron, hole=3.7)
    disc(29, 2.3, white)
    for z in range(30, 33):
        disc(z, 2.3, lamp)
    for z, radius in enumerate([3.2, 2.3, 1.2], start=33):
        disc(z, radius, red)
    for z in [36, 37]:
        disc(z, 0, iron)
    return model


def chunk(name, content, children=b""):
    return name + struct.pack("<II", len(content), len(children)) + content + children


def encode(model):
    low = [min(voxel[axis] for voxel in model) for axis in range(3)]
    size = [max(voxel[axis] for voxel in model) - low[axis] + 1 for axis in range(3)]
    colours = sorted(set(model.values()))
    voxels = b"".join(
        bytes([*(at - start for at, start in zip(voxel, low)), colours.index(colour) + 1])
        for voxel, colour in sorted(model.items())
    )
    palette = b"".join(struct.pack(">I", colour << 8 | 0xFF) for colour in colours + [0] * (256 - len(colours)))
    chunks = [
        chunk(b"SIZE", struct.pack("<III", *size)),
        chunk(b"XYZI", struct.pack("<I", len(model)) + voxels),
        chunk(b"RGBA", palette),
    ]
    return b"VOX " + struct.pack("<I", 150) + chunk(b"MAIN", b"", b"".join(chunks))


MODELS = {
    "palm": palm(height=8, lean=1, frond_length=4, twist=0.0),
    "palm-tall": palm(height=13, lean=1, frond_length=5, twist=0.0),
    "palm-bent": palm(height=9, lean=3, frond_length=4, twist=math.pi / 4),
    "boulder": boulder([((0, 0, 1.0), (3.3, 2.7, 3.3)), ((1.6, -1.2, 0.4), (2.2, 2.2, 2.0))], light_from=1.8),
    "boulder-small": boulder([((0.3, 0.2, 0.3), (2.0, 1.6, 1.9))], light_from=0.8),
    "bush": bush(),
    "lighthouse": lighthouse(),
}

for name, model in MODELS.items():
    (FOLDER / f"{name}.vox").write_bytes(encode(model))
