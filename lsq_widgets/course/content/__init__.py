"""What a course holds: its lessons, homework, settings and topics."""
