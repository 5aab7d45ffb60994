"""Fits the figure checker's weights: the labelled pairs, faults planted by program, and the three fitted models."""
