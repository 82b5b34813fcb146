"""What is known before an article is read: MeSH, and curated relations."""
