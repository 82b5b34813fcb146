"""From an article and its evidence to scored pairs."""
