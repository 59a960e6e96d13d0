"""The column renderer is held to a plain ray caster, which tests every pixel against every surface of the floor."""

import math

import gymnasium
import numpy as np
import pytest

from enactive.tower.expert import Expert
from enactive.tower.labels import frame_labels
from enactive.tower.rendering.art.atlas import load_atlas
from enactive.tower.rendering.renderer import render
from enactive.tower.rendering.surfaces import Segment, Surface, frame_slot, slot_of
from enactive.tower.state import Door, Kind, Tile

SIZE = 64
FOCAL = SIZE / 2 / math.tan(math.radians(35))


def moments(floor, count, every=7, **keywords):
    """Along the expert's way, with some of its actions replaced by random ones."""
    env = gymnasium.make("enactive/Tower-v0", pixels=False, starting_floor=floor, clock=False, **keywords).unwrapped
    expert, random = Expert(), np.random.default_rng(floor)
    env.reset(seed=floor)
    for step in range(count * every):
        action = random.integers([3, 3, 2, 3]) if random.random() < 0.3 else expert.act(env.records)[0]
        if env.step(action)[2]:
            env.reset()
        if step % every == 0:
            yield env.moment()


def rays(heading, horizon, size=SIZE):
    focal = FOCAL * size / SIZE
    right, up = np.meshgrid((np.arange(size) + 0.5 - size / 2) / focal, (horizon - np.arange(size) - 0.5) / focal)
    sin, cos = math.sin(heading), math.cos(heading)
    return np.stack([sin + right * cos, up, cos - right * sin], axis=-1)


def crossing(eye, ray, low, high):
    """Where rays enter and leave a box."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ends = np.array([(np.array(low) - eye) / ray, (np.array(high) - eye) / ray])
    return ends.min(axis=0).max(axis=-1), ends.max(axis=0).min(axis=-1)


def boxes(state):
    """The open spaces of a floor, and its solid boxes with their classes."""
    half, spaces, solids = state.room_size * 2.5, [], []
    middle = ((state.room_size - 1) // 2 + 0.5) * 5 - half
    for room in state.rooms[: state.room_count].view(np.recarray):
        spaces.append(([room.x - half, 0, room.z - half], [room.x + half, 9, room.z + half]))
        for row, column in np.argwhere(room.tiles >= Tile.PIT):
            x, z = room.x - half + 5 * column, room.z - half + 5 * row
            spaces.append(([x, -7, z], [x + 5, 0, z + 5]))
        for side, leaf in enumerate(room.doors.view(np.recarray)):

            def doorway(near, far, low, side=side, room=room):
                out, along = (
                    sorted((half + each) * (1 if side < 2 else -1) for each in (near, far)),
                    (middle - 0.875, middle + 0.875),
                )
                xs, zs = (along, out) if side % 2 == 0 else (out, along)
                return [room.x + xs[0], low, room.z + zs[0]], [room.x + xs[1], 3.5, room.z + zs[1]]

            if leaf.kind:
                spaces.append(doorway(0, 5, 0))
                solids += [(*doorway(0.3, 0.3, 3.5 * leaf.lift), leaf.kind)] * bool(leaf.lift < 1)
        for thing in room.things[: room.thing_count].view(np.recarray):
            if thing.present:
                corners = (
                    [thing.x - thing.half_x, thing.bottom, thing.z - thing.half_z],
                    [thing.x + thing.half_x, thing.top, thing.z + thing.half_z],
                )
                solids.append((*corners, Segment[Kind(thing.kind).name]))
    return spaces, solids


def cast(state, eye, ray):
    """The depth of each pixel, and its class where that is a leaf's or a thing's."""
    spaces, solids = boxes(state)
    spans = [crossing(eye, ray, *space) for space in spaces]
    depth, before, classes = np.zeros(ray.shape[:2]), None, np.full(ray.shape[:2], -1)
    while before is None or (depth != before).any():
        before = depth
        for enter, leave in spans:
            depth = np.where((enter <= depth + 1e-9) & (leave > depth), leave, depth)
    for low, high, segment in solids:
        enter, leave = crossing(eye, ray, low, high)
        hit = (enter <= leave) & (enter > 0) & (enter < depth)
        depth, classes = np.where(hit, enter, depth), np.where(hit, segment, classes)
    return depth, classes


def only_square_things(moment):
    things = moment.state.rooms["things"]
    square = {"block", "platform", "cube", "target", "pad"}
    return moment.without(
        *(each for each in moment.objects() if each.kind not in square or things[each.room, each.number]["yaw"])
    )


@pytest.mark.parametrize("floor", [3, 12, 25, 65])
def test_first_person_depth_and_classes_match_a_ray_caster(floor):
    for moment in map(only_square_things, moments(floor, 25, agent_perspective=0)):
        body, frames = moment.state.body, moment.draw(SIZE)
        if not -1 < body.y < 1.6:  # Beyond these the camera is held over the floor or under a lintel.
            continue
        depth, classes = cast(moment.state, np.array([body.x, body.y + 1.5, body.z]), rays(body.heading, SIZE / 2))
        assert np.mean(~np.isclose(frames.depth, depth, rtol=1e-3)) < 0.002
        assert np.mean((classes >= 0) & (frames.segmentation != classes)) < 0.002


def texels(slot, u, v, pixels):
    """From the largest copy that has at most 1.6 texels to a pixel, where one repeat covers `pixels`."""
    size = 2 ** np.log2(np.clip(1.6 * pixels, 1, 256)).astype(int)
    return load_atlas()[(slot << 17) + (size + (u % 1 * size).astype(int)) * size + (v % 1 * size).astype(int)]


def floor_light(state, room, east, north):
    """Follow the way to the sun from each point, to see whether it passes through a window."""
    look, half = state.look, state.room_size * 2.5
    sun_x, sun_z = math.sin(look.sun_bearing), math.cos(look.sun_bearing)
    to_x, to_z = (math.copysign(half, sun_x) - east) / sun_x, (math.copysign(half, sun_z) - north) / sun_z
    way = np.minimum(to_x, to_z)
    side = np.where(to_x < to_z, 1 if sun_x > 0 else 3, 0 if sun_z > 0 else 2)
    along, height = np.where(to_x < to_z, north + way * sun_z, east + way * sun_x), way * math.tan(look.sun_elevation)
    inside = np.minimum(0.8 - np.abs((along + half) % 5 - 2.5), 1.9 - np.abs(height - 5.3))
    sun = np.clip(inside / 0.2, 0, 1) * (room.doors["kind"][side] == Door.NONE)
    shade = 128 + 126 * (0.08 + 0.25 * math.sin(look.sun_elevation))
    return shade * np.clip(0.7 + 0.25 * (half - np.maximum(abs(east), abs(north))), 0, 1) + sun * (254 - shade)


def room_surfaces(state, room, eye, ray, depth):
    """(where, texel, light) of a room's ceiling, floor, walls, door frames and pits."""
    half, focal, theme = state.room_size * 2.5, FOCAL * len(ray) / SIZE, state.look.theme
    east, y, north = np.moveaxis(eye + depth[..., None] * ray - (room.x, 0, room.z), 2, 0)
    here, u, v = np.maximum(abs(east), abs(north)) < half + 1e-6, (east + half) / 5, (north + half) / 5
    repeat = 5 * focal / depth * np.clip(1.2 * np.sqrt(np.abs(ray[..., 1])), 0.3, 1)
    yield here & np.isclose(y, 9), texels(slot_of(Surface.CEILING, theme), u, v, repeat), 134
    floor = texels(slot_of(Surface.FLOOR, theme), u, v, repeat)
    yield here & np.isclose(y, 0), floor, floor_light(state, room, east, north)
    yield here & np.isclose(y, -7), 0, 0
    foot = np.clip(0.82 + 0.17 * y, 0, 1)
    masonry = texels(
        slot_of(Surface.MASONRY, theme), np.where(np.isclose(u, u.round()), v, u), -y / 5, 5 * focal / depth
    )
    yield here & (y < -1e-6) & (y > -7 + 1e-6), masonry, 64 * foot
    for side, (outward, door) in enumerate(zip((north, east, -north, -east), room.doors["kind"], strict=True)):
        wall, tiles = here & np.isclose(outward, half) & (y > 0), v if side % 2 else u
        slot = slot_of(Surface.WALL if door else Surface.WINDOW, theme)
        light = 128 + 126 * (0.22 - 0.33 * math.cos(state.look.sun_bearing - side * math.pi / 2))
        yield wall, texels(slot, tiles, 1 - y / 9, 9 * focal / depth), light * foot
        if door:
            along = 5 * (tiles - (state.room_size - 1) // 2 - 0.5) * (1 if side in (0, 3) else -1)
            frame = texels(frame_slot(door), 0.5 + along / 2.8, 1 - y / 5.2, 5.2 * focal / depth)
            yield wall & (abs(along) < 1.4) & (y < 5.2), frame, 183 * foot


@pytest.mark.parametrize(("floor", "size"), [(4, 168), (27, 168), (65, 168), (85, 101)])
@pytest.mark.parametrize("third_person", [0, 1])
def test_every_pixel_of_a_room_has_the_colour_that_a_ray_caster_finds(floor, size, third_person):
    compared = 0
    for moment in map(only_square_things, moments(floor, 8, every=11, agent_perspective=third_person)):
        state, body, look, frames = moment.state, moment.state.body, moment.state.look, moment.draw(size)
        back = -np.array([math.sin(body.heading), 0, math.cos(body.heading)])
        eye = np.array([body.x, body.y + 1.5, body.z]) + third_person * (2.5 * back + (0, 0.5, 0))
        ray = rays(
            body.heading, round(size / 2 - third_person * FOCAL * size / SIZE * math.tan(math.radians(10))), size
        )
        depth, classes = cast(state, eye, ray)
        if np.isclose(frames.depth, depth, rtol=1e-3).mean() < 0.8:  # Something has moved the camera.
            continue
        texel, light = np.zeros(depth.shape, int), np.full(depth.shape, np.nan)
        for room in state.rooms[: state.room_count].view(np.recarray):
            for where, its_texel, its_light in room_surfaces(state, room, eye, ray, depth):
                texel, light = np.where(where, its_texel, texel), np.where(where, np.floor(its_light), light)
        ambient, sunlit = (
            1.2 * (look.ambient + sun * look.sun_strength * look.sun_colour) ** (1 / 2.2) for sun in (0, 0.2)
        )
        gain = np.stack([np.interp(light, (0, 128, 254), (0, *pair)) for pair in zip(ambient, sunlit, strict=True)], 2)
        colours = np.stack([texel >> shift & 255 for shift in (24, 16, 8)], 2)
        expected = np.minimum(colours * np.where(texel[..., None] & 255, 1, gain), 255)
        ground = eye + depth[..., None] * ray
        shadowed = third_person & (np.hypot(ground[..., 0] - body.x, ground[..., 2] - body.z) < 0.37)
        known = ~np.isnan(light) & (classes < 0) & (frames.segmentation != Segment.AVATAR) & ~shadowed
        assert (np.abs(frames.image - expected)[known].max(1) > 3).sum() < 0.002 * size**2
        compared += known.sum()
    assert compared > 2 * size**2


@pytest.mark.parametrize("floor", [1, 6, 45])
def test_the_third_person_camera_stays_in_open_space(floor):
    """Its picture is that of a ray caster somewhere on the boom, and nothing stands between there and the agent."""
    booms = []
    for moment in map(only_square_things, moments(floor, 30, every=5)):
        body, frames = moment.state.body, moment.draw(SIZE)
        if body.y != 0:
            continue
        head, back = np.array([body.x, 2, body.z]), -np.array([math.sin(body.heading), 0, math.cos(body.heading)])
        ray, scenery = (
            rays(body.heading, round(SIZE / 2 - FOCAL * math.tan(math.radians(10)))),
            frames.segmentation != Segment.AVATAR,
        )
        longest = min(cast(moment.state, head, back[None, None] + 1e-12)[0].item(), 2.5)
        trials = np.linspace(0, longest, 9)
        for _ in range(3):
            errors = [
                np.abs(cast(moment.state, head + boom * back, ray[::4, ::4])[0] - frames.depth[::4, ::4])[
                    scenery[::4, ::4]
                ].mean()
                for boom in trials
            ]
            best, gap = trials[np.argmin(errors)], trials[1] - trials[0]
            trials = np.linspace(max(best - gap, 0), min(best + gap, longest), 9)
        depth = cast(moment.state, head + best * back, ray)[0]
        assert np.mean(np.abs(frames.depth - depth)[scenery] > 0.05) < 0.05
        booms.append(best)
    assert min(booms) < 2 and max(booms) == 2.5


def test_every_pixel_is_painted_however_the_agent_thrashes():
    envs = gymnasium.make_vec("enactive/Tower-v0", 50, image_size=37, depth=True)
    envs.reset(seed=0, options={"starting_floor": np.arange(0, 100, 2), "agent_perspective": np.arange(50) % 2})
    for actions in np.random.default_rng(0).integers([3, 3, 2, 3], size=(60, 50, 4)).repeat(8, axis=0):
        depth = envs.step(actions)[0]["depth"]
        assert depth.min() > 0 and depth.max() < 300


def test_all_sizes_show_the_same_scene():
    moment = next(moments(8, 1))
    large = moment.draw(1024).image.astype(float)
    for size in (64, 256):
        reduced = large.reshape(size, 1024 // size, size, -1, 3).mean(axis=(1, 3))
        assert np.abs(moment.draw(size).image - reduced).mean() < 12
    with pytest.raises(ValueError, match="from 36 to 1024"):
        render(np.zeros(0), 1025)


def test_theme_and_light_change_the_picture_and_nothing_else():
    moment = next(moments(8, 1))
    before = moment.draw(SIZE)
    themes = [moment.with_theme(name) for name in ("moorish", "Industrial", 3, "future")]
    changed = [each.draw(SIZE) for each in (*themes, moment.with_light(strength=10, colour=(0, 0, 1)))]
    for index, frames in enumerate(changed):
        np.testing.assert_array_equal(frames.depth, before.depth)
        np.testing.assert_array_equal(frames.segmentation, before.segmentation)
        assert all(np.abs(frames.image - other.image.astype(int)).mean() > 12 for other in [before, *changed[:index]])
    np.testing.assert_array_equal(moment.draw(SIZE).image, before.image)
    with pytest.raises(ValueError, match="three numbers from 0 to 1"):
        moment.with_light(colour=255)
    with pytest.raises(ValueError, match="one of ancient"):
        moment.with_theme(5)


def test_removing_a_key_changes_only_its_pixels_and_its_shadow():
    moment = next(each for each in moments(5, 200, every=2) if (each.draw().segmentation == Segment.KEY).sum() > 60)
    (key,) = [each for each in moment.objects() if each.kind == "key"]
    before, after = moment.draw(), moment.without(key).draw()
    shown = before.segmentation == Segment.KEY
    assert Segment.KEY not in after.segmentation and (after.depth > before.depth)[shown].all()
    np.testing.assert_array_equal(after.depth[~shown], before.depth[~shown])
    assert (after.image >= before.image)[~shown].all()


def test_the_map_shows_the_exit_where_it_is():
    moment = next(moments(0, 1))
    side = moment.state.rooms[0]["doors"]["kind"].tolist().index(Segment.EXIT_DOOR)
    row, column = np.argwhere((moment.map(200) == (255, 178, 0)).all(axis=2)).mean(axis=0) - 99.5
    assert round(math.atan2(column, -row) / (math.pi / 2)) % 4 == side


def test_labels_follow_the_published_rule():
    def labels(**pixels):
        frame = np.repeat([Segment[name] for name in pixels], list(pixels.values()))
        frame = np.pad(frame, (0, 168 * 168 - len(frame))).astype(np.uint8).reshape(1, 168, 168)
        return {name for name, shown in frame_labels(frame).items() if shown[0]}

    # 0.01% of this image is 2.8 pixels.
    assert labels(EXIT_DOOR=2, KEY=2, ORB=3, PAD=1) == {"no_door", "orb", "puzzle"}
    assert labels(EXIT_DOOR=3, ORDINARY_DOOR=4, ENTRANCE_DOOR=900, KEY=3) == {"green_door", "key"}
    assert labels(LOCKED_DOOR=2, PUZZLE_DOOR=3) == {"other_door"}


def test_no_field_of_the_state_is_hidden_by_an_attribute_of_numpys():
    def names(dtype):
        return {each for name in dtype.base.names or () for each in {name} | names(dtype.base[name])}

    assert not names(next(moments(0, 1)).state.dtype) & set(dir(np.record))
