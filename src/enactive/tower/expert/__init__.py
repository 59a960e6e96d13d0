"""A scripted player that reads the true state and plays with the ordinary actions.

`errands` chooses what to do in the agent's room, `pushing` routes the cube, `terrain` estimates how far each
errand is from done, and `search` finds actions that bring it nearer by trying them in the real game.
"""

from enactive.tower.expert.player import Expert

__all__ = ["Expert"]
