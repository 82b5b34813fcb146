"""Recipes that make model bundles."""
