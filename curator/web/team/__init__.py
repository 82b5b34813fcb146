"""The pages with which a team runs a collection."""
