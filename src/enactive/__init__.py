"""What does a learner come to represent when it learns by acting? Importing this registers the tower with Gymnasium."""

import gymnasium

gymnasium.register(
    "enactive/Tower-v0",
    entry_point="enactive.tower.env:TowerEnv",
    vector_entry_point="enactive.tower.vector_env:TowerVectorEnv",
)
