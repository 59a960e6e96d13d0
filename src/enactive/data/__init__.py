"""Recordings and tables on disk, and the readers of users' files."""
