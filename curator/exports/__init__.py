"""What leaves the site: accepted relations, their evidence and the articles."""
