"""The lesson page: a notebook as one HTML file, whose widgets work with no Python or network."""
