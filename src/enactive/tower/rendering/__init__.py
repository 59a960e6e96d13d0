"""From a world's state to its picture, depth and classes."""
