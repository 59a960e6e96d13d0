"""Analyses of hidden codes: arrays in, tidy tables out."""
