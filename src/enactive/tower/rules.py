"""The numbers of the game. Lengths are in world units, times in seconds and angles in radians.

x points east, y up and z north. A heading runs clockwise from north, as on a compass.
"""

import math

FLOORS = 100
FIRST_PUZZLE = 10
NUMBERED_TOWERS = 100_000  # Never drawn at random, so they are unseen by any agent trained on random towers.
TOWERS = 2**31

# The clock counts ticks.
TICK = 0.02
TICKS_PER_STEP = 5
STARTING_TIME = 3000
FLOOR_TIME = 1000
ORB_TIME = 500
MAX_KEYS = 5

# The body.
BODY_RADIUS = 0.25
BODY_HEIGHT = 1.74
TURN_RATE = math.pi
SPEED = 6.0
AIR_SPEED_SHARE = 0.8
RESPONSE = 0.2  # Share of the gap to the target velocity that closes each tick.
JUMP_SPEED = 15.0
GRAVITY = 14.0
BODY_GRAVITY = 2.5 * GRAVITY
STEP_UP = 0.3  # A ledge this low is climbed without a jump.
FATAL_HEIGHT = -3.0
SPAWN_INSET = 1.5  # From the centre of the tile inside the entrance.

# Rooms. Walls are one tile thick, so a doorway is a passage with a leaf near each end.
TILE = 5.0
MAX_TILES = 5
CEILING = 9.0
PIT_BOTTOM = -7.0
DOOR_HALF_WIDTH = 0.875
DOOR_HEIGHT = 3.5
LEAF_RECESS = 0.3
DOOR_REACH = 2.0  # A leaf opens for a body this near to it.
DOOR_SECONDS = 0.17

# Things.
PICKUP_RADIUS = 0.6
PICKUP_HOVER = 0.4
MOVER_TURNAROUND = 0.1
CUBE_SIZE = 1.5
PUSH_SHARE = 0.4  # The cube moves at this share of the speed that it is pushed with.
FLAME_LENGTH = 2.4
FLAMER_TURN_RATE = math.radians(75)
ROBOT_RADIUS = 0.5
CHASE_SPEED = 2.5
SIGHT = 20.0
LOOK_TICKS = 25
SHOT_ANGLE = math.radians(35)
SHOT_RADIUS = 0.2
SHOTS_PER_ROBOT = 4  # The longest shot is aloft for less than four looks.

MIN_IMAGE_SIZE, MAX_IMAGE_SIZE = 36, 1024

ACTIONS = {
    "move": ("none", "forward", "back"),
    "camera": ("none", "left", "right"),
    "jump": ("no", "yes"),
    "strafe": ("none", "right", "left"),
}
