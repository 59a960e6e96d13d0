"""The three spatial tasks: their trials, their geometry and their statistics."""
