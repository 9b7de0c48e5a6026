"""The static site, whose Python runs in the browser. publishing/publish.py writes it."""
