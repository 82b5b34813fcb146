"""The document-level network with knowledge attention of Zheng et al. 2018."""
