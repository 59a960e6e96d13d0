"""From a tower's number and a floor to its rooms, their contents and their look."""
