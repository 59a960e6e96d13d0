"""A town from a seed. Places are (east, north, up) in metres, and bearings are degrees clockwise from north."""
