"""From head pose and eye direction to what was looked at. Places are (east, north, up), in metres."""
