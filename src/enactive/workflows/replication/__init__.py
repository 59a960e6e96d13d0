"""Studies of many conditions and seeds: a plan, its jobs, their measures, and a verdict on each claim."""
