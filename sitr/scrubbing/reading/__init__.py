"""A text as the finders read it: folded, in words, with what each word says of its neighbours."""
