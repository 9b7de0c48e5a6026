"""What the site adds to Python in the browser, where this package is called `lsq_site`."""
