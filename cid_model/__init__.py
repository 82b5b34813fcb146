"""Chemical-induced disease relations from PubMed abstracts. Importing this does not load torch."""
