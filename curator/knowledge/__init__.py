"""What is already known: CTD releases, a team's accepted relations, and MeSH."""
