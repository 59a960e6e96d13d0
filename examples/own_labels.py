"""What a frame shows in two public environments, for --labels-from. docs/own-worlds.md has the commands."""


def minigrid(observation, info, env):
    """The kinds of object in the agent's view, and what it carries."""
    world = env.unwrapped
    grid, visible = world.gen_obs_grid()
    grid.set(grid.width // 2, grid.height - 1, None)  # Where the agent and its load are drawn.
    cells = (grid.get(x, y) for x, y in zip(*visible.nonzero(), strict=True))
    return {cell.type: True for cell in cells if cell and cell.type != "wall"} | {"carrying": bool(world.carrying)}


def vizdoom_basic(observation, info, env):
    """Where the monster is, from the game's own variables for the player and the list of objects."""
    state = env.unwrapped.game.get_state()
    places = {each.name: each.position_y for each in state.objects}
    if "Cacodemon" not in places:
        return None
    offset = places["Cacodemon"] - places["DoomPlayer"]
    return "monster left" if offset > 30 else "monster right" if offset < -30 else "monster ahead"
