"""What a check reports. It yields a plain string for each fault, and any fault fails the check."""


class Note(str):
    """A finding that is no fault, since it may be as the instructor meant."""
