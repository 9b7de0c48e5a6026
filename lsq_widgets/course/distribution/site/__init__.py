"""The static site, whose Python runs in the browser. publishing/site.py writes it."""
