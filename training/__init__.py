"""Recipes that train a miniature of each kind of model. See docs/training.md."""
