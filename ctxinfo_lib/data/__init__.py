"""Downloads, the public sets, corpora and users' files."""
