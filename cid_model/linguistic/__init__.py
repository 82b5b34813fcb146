"""The feature system of Gu et al. 2016, and the tokens, tags and parses that both papers' systems read."""
