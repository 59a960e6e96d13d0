"""Any Gymnasium environment with images, made to look to the learners as the tower does."""
