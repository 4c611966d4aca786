"""Recipes, weights, measures and the neighbour kernels."""
