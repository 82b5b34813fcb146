"""The text encoder that the tagger and the relation model are built on, and how it is stored and run."""
