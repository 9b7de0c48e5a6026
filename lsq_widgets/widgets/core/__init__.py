"""What all widgets share. The browser's side of it is in `js/`."""
