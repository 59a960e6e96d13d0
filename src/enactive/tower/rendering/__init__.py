"""Pictures of a world, drawn one column of pixels at a time. Nothing here changes a world."""
