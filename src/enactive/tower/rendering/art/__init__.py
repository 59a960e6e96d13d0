"""Every texture in the tower, painted from noise and geometry."""
