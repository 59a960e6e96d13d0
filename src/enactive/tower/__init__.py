"""The world: floor plans, motion and rules, rendering, and the Gymnasium envs."""
