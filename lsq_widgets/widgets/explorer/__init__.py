"""FitExplorer. `show` reads its argument, `widget` joins the parts, and each part has a file."""
