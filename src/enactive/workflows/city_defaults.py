"""The defaults and limits of `enactive city`. Imports nothing."""

HOUSES, FEWEST_HOUSES, MOST_HOUSES = 200, 100, 400
HOST, PORT = "127.0.0.1", 8000
